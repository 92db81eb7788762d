package keyfile

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/encoding"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Heading returns what comes before the keys in the output. Only an NPY file needs
// their count.
func (n *Numbers) Heading(format stream.Format, count int64) (heading []byte) {
	if format == stream.NPY {
		h := n.survey.Array
		if h.Size == 0 {
			h.Shape = []int64{0}
		}
		h.Dtype = n.dtype()
		if n.opts.Order.Positions {
			h.Dtype = TypeOf[int64]().dtype()
		}
		axis, _ := h.LongAxis()
		return h.With(axis, count).Bytes()
	}
	if format == stream.Text && n.opts.KeepSkipped {
		skipped := append(slices.Concat(n.titles...), n.survey.Kept...)
		slices.SortFunc(skipped, stream.Place.Compare)
		for _, line := range skipped {
			heading = append(append(heading, line.Text...), '\n')
		}
	}
	return heading
}

// Encoding is nil: numbers are written in UTF-8.
func (n *Numbers) Encoding() encoding.Encoding { return nil }

// Print returns a range of sorted keys in a format. It may use the buffer.
func (n *Numbers) Print(format stream.Format, buffer *[]byte, keys *Keys, start, end int) []byte {
	if n.opts.Order.Positions {
		return PrintPositions(format, buffer, keys.positions[start:end])
	}
	data := keys.data[start*keys.Type.Size() : end*keys.Type.Size()]
	if format == stream.Text || n.dtype() != half {
		return printKeys(format, buffer, keys.Type, data)
	}
	*buffer = (*buffer)[:0]
	for _, single := range raw.Slice[uint32](data) {
		*buffer = binary.LittleEndian.AppendUint16(*buffer, npy.Narrow(single))
	}
	return *buffer
}

// PrintPositions is like [Numbers.Print], for the result of an argsort.
func PrintPositions(format stream.Format, buffer *[]byte, positions []int64) []byte {
	return printKeys(format, buffer, TypeOf[int64](), raw.Bytes(positions))
}

// PositionsHeading is like [Numbers.Heading], for the result of an argsort.
func PositionsHeading(format stream.Format, count int64) []byte {
	return New(Options{Type: TypeOf[int64]()}).Heading(format, count)
}

func printKeys(format stream.Format, buffer *[]byte, t Type, data []byte) []byte {
	switch {
	case format == stream.Text:
		*buffer = t.methods().appendText((*buffer)[:0], data)
	case npy.HostIsBigEndian:
		*buffer = append((*buffer)[:0], data...)
		swapBytes(*buffer, t.Size())
	default:
		return data
	}
	return *buffer
}

func (of[K]) appendText(text, keys []byte) []byte {
	t := TypeOf[K]()
	for _, key := range raw.Slice[K](keys) {
		switch t.kind {
		case signed:
			text = decimal.AppendInt(text, int64(key))
		case unsigned:
			text = decimal.AppendUint(text, uint64(key))
		default:
			text = appendFloat(text, float64(key), t.bits())
		}
		text = append(text, '\n')
	}
	return text
}

// minFixed is the least size that is printed without an exponent, as in C and Python.
const minFixed = 1e-4

// appendFloat appends text that reads back as x.
func appendFloat(line []byte, x float64, width int) []byte {
	magnitude := math.Abs(x)
	isFixed := minFixed <= magnitude && magnitude < maxExact
	switch {
	case isFixed && width == 64:
		return decimal.AppendFixed(line, x)
	case math.IsInf(x, 1):
		return append(line, "inf"...)
	case math.IsInf(x, -1):
		return append(line, "-inf"...)
	case isFixed || x == 0:
		return strconv.AppendFloat(line, x, 'f', -1, width)
	case width == 64 && maxExact <= magnitude && magnitude < 1<<64:
		// Every digit, since this may have been an integer among floats.
		return strconv.AppendFloat(line, x, 'f', 0, width)
	default:
		return strconv.AppendFloat(line, x, 'e', -1, width)
	}
}
