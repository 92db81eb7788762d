// Package keyfile reads and writes files of numbers: NumPy arrays, raw
// little-endian keys, and text with one number a line.
package keyfile

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
)

// Stdio is the path that stands for standard input or output.
const Stdio = "-"

// A Format is a way to lay keys out in a file.
type Format int

// The formats.
const (
	Text Format = iota // one number a line
	NPY                // a one-dimensional NumPy array
	Raw                // little-endian keys and nothing else
)

// FormatOf returns the format that the extension of path stands for.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".npy":
		return NPY
	case ".bin":
		return Raw
	default:
		return Text
	}
}

var hostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// swapBytes changes the byte order of keys of the given size.
func swapBytes(data []byte, size int) {
	for key := range slices.Chunk(data, size) {
		slices.Reverse(key)
	}
}
