package keyfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	npyMagic     = "\x93NUMPY"
	npyAlignment = 64     // NumPy starts the data at a multiple of this
	maxNPYHeader = 10_000 // NumPy's own limit
)

// The header is a Python dictionary. Writers other than NumPy differ in its
// order, spacing and quotes.
var (
	npyDescr  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	npyShape  = regexp.MustCompile(`['"]shape['"]\s*:\s*(\([^)]*\))`)
	npyDtype  = regexp.MustCompile(`^([<>|=]?)([iuf])([1248])$`)
	npyVector = regexp.MustCompile(`^\(\s*(\d+)L?\s*,?\s*\)$`)
)

// readNPYHeader reads r up to its first key.
func readNPYHeader(r io.Reader) (Layout, error) {
	dict, offset, err := readNPYDict(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Layout{}, errors.New("truncated: the file ends inside its .npy header")
	}
	if err != nil {
		return Layout{}, err
	}
	descr, shape := npyDescr.FindStringSubmatch(dict), npyShape.FindStringSubmatch(dict)
	if descr == nil || shape == nil {
		return Layout{}, fmt.Errorf("the .npy header lacks a dtype or a shape: %s", quote(dict))
	}
	layout := Layout{offset: offset}
	if layout.Type, layout.bigEndian, err = parseDtype(descr[1]); err != nil {
		return Layout{}, err
	}
	vector := npyVector.FindStringSubmatch(shape[1])
	if vector == nil {
		return Layout{}, fmt.Errorf("unsupported shape %s: want one dimension", quote(shape[1]))
	}
	if layout.Len, err = strconv.ParseInt(vector[1], 10, 64); err != nil {
		return Layout{}, fmt.Errorf("the shape %s is larger than any file", quote(shape[1]))
	}
	return layout, nil
}

// readNPYDict returns the text of the header and the offset of its end.
func readNPYDict(r io.Reader) (dict string, offset int64, err error) {
	var start [len(npyMagic) + 2]byte
	n, err := io.ReadFull(r, start[:])
	if !strings.HasPrefix(npyMagic, string(start[:min(n, len(npyMagic))])) {
		return "", 0, errors.New("not a .npy file: it does not start with NumPy's signature")
	}
	if err != nil {
		return "", 0, err
	}
	var lengthBytes int
	switch major := start[len(npyMagic)]; major {
	case 1:
		lengthBytes = 2
	case 2, 3:
		lengthBytes = 4
	default:
		return "", 0, fmt.Errorf("unsupported .npy version %d: want 1, 2 or 3", major)
	}
	var field [4]byte
	if _, err := io.ReadFull(r, field[:lengthBytes]); err != nil {
		return "", 0, err
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > maxNPYHeader {
		return "", 0, fmt.Errorf("the .npy header claims to be %d bytes long; the limit is %d", length, maxNPYHeader)
	}
	text := make([]byte, length)
	_, err = io.ReadFull(r, text)
	return strings.TrimSpace(string(text)), int64(len(start) + lengthBytes + len(text)), err
}

func parseDtype(descr string) (t Type, bigEndian bool, err error) {
	const want = "want an integer type, float32 or float64"
	if descr == "" {
		return Type{}, false, errors.New("unsupported structured dtype: " + want)
	}
	if match := npyDtype.FindStringSubmatch(descr); match != nil {
		t = Type{kind(match[2][0]), match[3][0] - '0'}
		bigEndian = match[1] == ">" || match[1] != "<" && hostIsBigEndian
	}
	if !slices.Contains(Types(), t) {
		return Type{}, false, fmt.Errorf("unsupported dtype %s: %s", quote(descr), want)
	}
	return t, bigEndian, nil
}

// npyHeader returns the version 1.0 header of n little-endian keys.
func npyHeader(t Type, n int64) []byte {
	byteOrder := '<'
	if t.size == 1 {
		byteOrder = '|'
	}
	dict := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%d,), }", byteOrder, t.kind, t.size, n)
	header := []byte(npyMagic + "\x01\x00")
	unpadded := len(header) + 2 + len(dict) + 1
	dict += strings.Repeat(" ", npyAlignment-unpadded%npyAlignment) + "\n"
	header = binary.LittleEndian.AppendUint16(header, uint16(len(dict)))
	return append(header, dict...)
}
