// Package npy reads and writes the headers of NumPy's arrays, and reads their rows.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/lanesort/lanesort/internal/files/stream"
)

const (
	alignment = 64     // NumPy starts the data at a multiple of this
	maxHeader = 10_000 // NumPy's own limit

)

// A Header describes an array.
type Header struct {
	Dtype           // of a structured array, only the size
	Fields  []Field // of a structured array
	List    string  // those fields, as they were spelt
	Shape   []int64
	Fortran bool // the first axis varies fastest
}

// A Field is a part of a structured element.
type Field struct {
	Name string
	Dtype
	Count  int // of values
	Offset int
}

// The header is a Python dictionary. Writers other than NumPy differ in its
// order, spacing and quotes.
const pythonString = `(?:'([^']*)'|"([^"]*)")`

var (
	descrItem   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:` + pythonString + `|(\[.*\]))`)
	shapeItem   = regexp.MustCompile(`['"]shape['"]\s*:\s*(\([^)]*\))`)
	fortranItem = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
	fieldItem   = regexp.MustCompile(`^\(\s*` + pythonString + `\s*,\s*` + pythonString + `\s*(?:,\s*(\([^)]*\)))?\s*\)\s*,?\s*`)
)

// ReadHeader reads r up to its first element, and returns the offset of that.
func ReadHeader(r io.Reader) (h Header, offset int64, err error) {
	dict, offset, err := readDict(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return h, 0, errors.New("truncated: the file ends inside its .npy header")
	}
	if err != nil {
		return h, 0, err
	}
	descr, shape := descrItem.FindStringSubmatch(dict), shapeItem.FindStringSubmatch(dict)
	if descr == nil || shape == nil {
		return h, 0, fmt.Errorf("the .npy header lacks a dtype or a shape: %s", stream.Quote(dict))
	}
	h.List = descr[3]
	if h.List != "" {
		err = h.parseFields()
	} else {
		h.Dtype, err = parseDtype(descr[1] + descr[2])
	}
	if err != nil {
		return h, 0, err
	}
	h.Fortran = fortranItem.MatchString(dict)
	h.Shape, err = parseShape(shape[1])
	return h, offset, err
}

// readDict returns the text of the header and the offset of its end.
func readDict(r io.Reader) (dict string, offset int64, err error) {
	var start [len(stream.NPYMagic) + 2]byte
	n, err := io.ReadFull(r, start[:])
	n = min(n, len(stream.NPYMagic))
	if string(start[:n]) != stream.NPYMagic[:n] {
		return "", 0, errors.New("not a .npy file: it does not start with NumPy's signature")
	}
	if err != nil {
		return "", 0, err
	}
	major, lengthBytes := start[len(stream.NPYMagic)], 4
	if major < 1 || major > 3 {
		return "", 0, fmt.Errorf("unsupported .npy version %d: want 1, 2 or 3", major)
	} else if major == 1 {
		lengthBytes = 2
	}
	var field [4]byte
	if _, err := io.ReadFull(r, field[:lengthBytes]); err != nil {
		return "", 0, err
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > maxHeader {
		return "", 0, fmt.Errorf("the .npy header claims to be %d bytes long; the limit is %d", length, maxHeader)
	}
	text := make([]byte, length)
	if _, err = io.ReadFull(r, text); err == nil && major < 3 {
		text, err = charmap.ISO8859_1.NewDecoder().Bytes(text)
	}
	return strings.TrimSpace(string(text)), int64(len(start)+lengthBytes) + int64(length), err
}

func (h *Header) parseFields() error {
	for rest := strings.TrimSpace(h.List[1 : len(h.List)-1]); rest != ""; {
		match := fieldItem.FindStringSubmatch(rest)
		if match == nil {
			return fmt.Errorf("unsupported structured dtype: want plain fields, not %s", stream.Quote(rest))
		}
		dtype, err := parseDtype(match[3] + match[4])
		if err != nil {
			return err
		}
		count := int64(1)
		if match[5] != "" {
			shape, err := parseShape(match[5])
			if err != nil {
				return err
			}
			count = Product(shape)
		}
		if count > stream.MaxRow || int64(h.Size)+count*int64(dtype.Size) > stream.MaxRow {
			return errLongRow
		}
		if name := match[1] + match[2]; name != "" { // or else it is padding
			h.Fields = append(h.Fields, Field{name, dtype, int(count), h.Size})
		}
		h.Size += int(count) * dtype.Size
		rest = rest[len(match[0]):]
	}
	return nil
}

var errLongRow = fmt.Errorf("a row is longer than %d MiB", stream.MaxRow>>20)

func parseShape(tuple string) (shape []int64, err error) {
	product := 1.0
	isPunctuation := func(r rune) bool { return strings.ContainsRune("(, L)", r) } // Python 2 wrote 5L
	for _, axis := range strings.FieldsFunc(tuple, isPunctuation) {
		length, err := strconv.ParseUint(axis, 10, 63)
		product *= max(float64(length), 1)
		if product >= math.MaxInt64 {
			return nil, fmt.Errorf("the shape %s is larger than any file", stream.Quote(tuple))
		}
		if err != nil {
			return nil, fmt.Errorf("unsupported shape %s", stream.Quote(tuple))
		}
		shape = append(shape, int64(length))
	}
	if len(shape) == 0 {
		return nil, fmt.Errorf("unsupported shape %s: want at least one axis", stream.Quote(tuple))
	}
	return shape, nil
}

// Product returns the number of elements in a shape.
func Product(shape []int64) int64 {
	product := int64(1)
	for _, length := range shape {
		product *= length
	}
	return product
}

// LongAxis returns the one axis whose length is not 1, if there are no more.
func (h Header) LongAxis() (axis int, ok bool) {
	isLong := func(length int64) bool { return length != 1 }
	axis = max(slices.IndexFunc(h.Shape, isLong), 0)
	return axis, !slices.ContainsFunc(h.Shape[axis+1:], isLong)
}

// With returns h with another length of one axis.
func (h Header) With(axis int, length int64) Header {
	h.Shape = slices.Clone(h.Shape)
	h.Shape[axis] = length
	return h
}

// Tuple returns the shape as Python prints it.
func (h Header) Tuple() string {
	if len(h.Shape) == 1 {
		return fmt.Sprintf("(%d,)", h.Shape[0])
	}
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(h.Shape), "[]"), " ", ", ") + ")"
}

// Bytes returns the header of such an array in C order.
func (h Header) Bytes() []byte {
	descr := h.List
	if descr == "" {
		descr = "'" + h.Descr() + "'"
	}
	dict := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", descr, h.Tuple())
	version, lengthBytes := "\x01\x00", 2
	if isASCII := utf8.RuneCountInString(dict) == len(dict); !isASCII {
		version, lengthBytes = "\x03\x00", 4
	}
	header := []byte(stream.NPYMagic + version)
	unpadded := len(header) + lengthBytes + len(dict) + 1
	dict += strings.Repeat(" ", alignment-unpadded%alignment) + "\n"
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(dict)))[:lengthBytes]
	return slices.Concat(header, length, []byte(dict))
}

// MakeLittleEndian changes the byte order of the big-endian values among some elements.
func (h Header) MakeLittleEndian(elements []byte) {
	if h.List == "" {
		h.makeLittleEndian(elements)
	}
	for _, f := range h.Fields {
		for at := f.Offset; at < len(elements) && f.BigEndian; at += h.Size {
			f.makeLittleEndian(elements[at : at+f.Count*f.Size])
		}
	}
}
