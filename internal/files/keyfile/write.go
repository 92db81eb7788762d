package keyfile

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Heading returns what comes before the keys in the output. Only an NPY file needs
// their count.
func (n *Numbers) Heading(format stream.Format, count int64) []byte {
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
		return joinLines(append(slices.Concat(n.sheets.Titles...), n.survey.KeptAbove...))
	}
	return nil
}

// Trailer returns what follows the keys in the output.
func (n *Numbers) Trailer() []byte { return joinLines(n.survey.KeptBelow) }

func joinLines(lines []stream.Place) (text []byte) {
	for _, line := range slices.SortedFunc(slices.Values(lines), stream.Place.Compare) {
		text = append(append(text, line.Text...), '\n')
	}
	return text
}

// Print returns a range of sorted keys in a format. It may use the buffer.
func (n *Numbers) Print(format stream.Format, buffer *[]byte, keys *Keys, start, end int) []byte {
	if n.opts.Order.Positions {
		return PrintPositions(format, buffer, keys.payload[start:end])
	}
	if format == stream.Text || n.dtype() != half {
		return keys.print(format, buffer, start, end)
	}
	*buffer = (*buffer)[:0]
	for _, single := range raw.Slice[uint32](keys.data)[start:end] {
		*buffer = binary.LittleEndian.AppendUint16(*buffer, npy.Narrow(single))
	}
	return *buffer
}

// PrintPositions is like [Numbers.Print], for the result of an argsort.
func PrintPositions(format stream.Format, buffer *[]byte, positions []int64) []byte {
	return (&Keys{Type: TypeOf[int64](), data: raw.Bytes(positions)}).print(format, buffer, 0, len(positions))
}

// Lines returns the keys as text, one a line.
func (k *Keys) Lines() []byte {
	if k.Type == Written {
		return k.data
	}
	return (&Keys{Type: k.Type, data: k.data}).print(stream.Text, new([]byte), 0, k.Len())
}

func (k *Keys) print(format stream.Format, buffer *[]byte, start, end int) []byte {
	switch data := k.data[start*k.Type.Size() : end*k.Type.Size()]; {
	case format == stream.Text:
		*buffer = k.Type.methods().appendText((*buffer)[:0], k, start, end)
	case npy.HostIsBigEndian:
		*buffer = append((*buffer)[:0], data...)
		npy.SwapBytes(*buffer, k.Type.Size())
	default:
		return data
	}
	return *buffer
}

func (methodsOf[K]) appendText(text []byte, k *Keys, start, end int) []byte {
	t := TypeOf[K]()
	for i, key := range raw.Slice[K](k.data)[start:end] {
		if k.order.Counts {
			text = append(decimal.AppendInt(text, k.payload[start+i]), '\t')
		}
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
