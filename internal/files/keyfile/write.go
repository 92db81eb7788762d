package keyfile

import (
	"bufio"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Header returns what comes before n keys of type t in a file.
func Header(format Format, t Type, n int64) []byte {
	if format == NPY {
		return npyHeader(t, n)
	}
	return nil
}

// Write writes keys without a Header, so a file can be written in parts.
// Binary formats are little-endian.
func Write[K order.Key](w io.Writer, format Format, keys []K) error {
	if format == Text {
		return writeText(w, keys)
	}
	data := raw.Bytes(keys)
	if hostIsBigEndian {
		data = slices.Clone(data)
		swapBytes(data, raw.Size[K]())
	}
	_, err := w.Write(data)
	return err
}

func writeText[K order.Key](w io.Writer, keys []K) error {
	t := TypeOf[K]()
	buffered := bufio.NewWriterSize(w, 64<<10)
	for _, key := range keys {
		line := buffered.AvailableBuffer()
		switch t.kind {
		case signed:
			line = strconv.AppendInt(line, int64(key), 10)
		case unsigned:
			line = strconv.AppendUint(line, uint64(key), 10)
		case float:
			line = appendFloat(line, float64(key), t.bits())
		}
		if _, err := buffered.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// appendFloat appends text that reads back as x.
func appendFloat(line []byte, x float64, width int) []byte {
	switch magnitude := math.Abs(x); {
	case math.IsInf(x, 1):
		return append(line, "inf"...)
	case math.IsInf(x, -1):
		return append(line, "-inf"...)
	case x == 0 || 1e-4 <= magnitude && magnitude < 1<<53:
		return strconv.AppendFloat(line, x, 'f', -1, width)
	case width == 64 && 1<<53 <= magnitude && magnitude < 1<<64:
		// Every digit, since this may have been an integer among floats.
		return strconv.AppendFloat(line, x, 'f', 0, width)
	default:
		return strconv.AppendFloat(line, x, 'e', -1, width)
	}
}
