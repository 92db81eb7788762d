// Package stream opens the command's inputs and outputs, and cuts text into chunks
// of whole rows that can be parsed apart.
package stream

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Stdio is the path that stands for standard input or output.
const Stdio = "-"

// A Format is a way to lay data out in a file. The zero Format is not yet known.
type Format string

// The formats, by their names on the command line.
const (
	Text  Format = "text"
	JSONL Format = "jsonl" // text with a JSON value on each line
	NPY   Format = "npy"   // a NumPy array
	Raw   Format = "bin"   // little-endian keys and nothing else
)

// ParseFormat returns the Format with the given name.
func ParseFormat(name string) (Format, error) {
	if f := Format(name); f == Text || f == JSONL || f == NPY || f == Raw {
		return f, nil
	}
	return "", fmt.Errorf("want %s, %s, %s or %s", Text, JSONL, NPY, Raw)
}

// IsText reports whether f is made of lines.
func (f Format) IsText() bool { return f == Text || f == JSONL }

// NotText is the advice for an input that was taken for text, and is not.
const NotText = "text must be UTF-8, or UTF-16 with a byte-order mark; the name of a binary file must end in .npy or .bin, and of a compressed one in .gz or .zst"

// A Compression is the last extension of a compressed file.
type Compression string

// The compressions.
const (
	Gzip Compression = ".gz"
	BGZF Compression = ".bgz" // gzip in blocks, as bgzip writes it
	Zstd Compression = ".zst"
)

// CompressionOf returns the compression that the name of a file promises, if it does.
func CompressionOf(path string) Compression {
	if c := Compression(strings.ToLower(filepath.Ext(path))); c == Gzip || c == BGZF || c == Zstd {
		return c
	}
	return ""
}

// foreign are the extensions that promise a format which is neither read nor written.
var foreign = strings.Fields(`.npz .parquet .pq .arrow .feather .orc .avro .h5 .hdf5 .nc .mat .pkl .pickle .rds
	.xlsx .xlsm .xlsb .xls .ods .sqlite .duckdb .zip .7z .rar .tar .tgz .bz2 .xz .lz4 .lzma .br`)

// FormatOf returns the format that the name of a file promises, if it does.
func FormatOf(path string) (Format, error) {
	path = strings.TrimSuffix(strings.ToLower(path), string(CompressionOf(path)))
	switch extension := filepath.Ext(path); {
	case extension == ".jsonl", extension == ".ndjson":
		return JSONL, nil
	case extension == ".npy":
		return NPY, nil
	case extension == ".bin":
		return Raw, nil
	case slices.Contains(foreign, extension):
		return "", fmt.Errorf("the format %s is not supported: want text, .npy or .bin, which may be in .gz or .zst", extension)
	default:
		return "", nil
	}
}
