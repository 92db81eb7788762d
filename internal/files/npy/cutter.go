package npy

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// Unknown is the length of raw keys in a pipe.
const Unknown = math.MaxInt64

// A Cutter cuts an array into chunks of rows, in C order. It is a [stream.Source].
type Cutter struct {
	Rows      int64 // or Unknown
	RowBytes  int
	RowWeight int // the memory that it takes to sort one

	in        *stream.Input
	element   Dtype
	offset    int64 // of the first row
	noun      string
	transpose bool
	next, end int64 // the rows that remain
	column    []byte
}

// NewCutter returns a cutter of the array that follows a header, at some offset. A row
// is what one step along the axis holds.
func NewCutter(in *stream.Input, h Header, offset int64, axis int) (*Cutter, error) {
	columns := Product(h.Shape[axis+1:])
	if columns > stream.MaxRow || columns*int64(h.Size) > stream.MaxRow {
		return nil, errLongRow
	} else if columns == 0 || h.Size == 0 {
		return nil, errors.New("its rows are empty")
	}
	t := &Cutter{Rows: h.Shape[axis], RowBytes: int(columns) * h.Size, in: in, element: h.Dtype, offset: offset, noun: "keys"}
	if columns > 1 || h.List != "" {
		t.noun = "rows"
	}
	t.transpose = h.Fortran && columns > 1
	if t.transpose && !in.Plain {
		return nil, errors.New("a matrix in Fortran order must be an uncompressed file on disk: save numpy.ascontiguousarray of it")
	}
	t.end = t.Rows
	if in.Plain {
		return t, t.checkLength(in.Size - offset)
	}
	return t, nil
}

// NewRawCutter returns a cutter of keys, or of records of bytes, that have no header.
func NewRawCutter(in *stream.Input, key Dtype) (*Cutter, error) {
	t := &Cutter{Rows: Unknown, RowBytes: key.Size, in: in, element: key, end: Unknown}
	if !in.Plain {
		return t, nil
	}
	err := t.checkLength(in.Size)
	t.Rows, t.end = in.Size/int64(key.Size), in.Size/int64(key.Size)
	return t, err
}

func (t *Cutter) checkLength(dataBytes int64) error {
	size := int64(t.RowBytes)
	switch present := dataBytes / size; {
	case t.Rows == Unknown && dataBytes%size != 0 && t.element.Kind == Bytes:
		return fmt.Errorf("its %d bytes are not a whole number of records of %d", dataBytes, size)
	case t.Rows == Unknown && dataBytes%size != 0:
		return fmt.Errorf("truncated, or not %v: its %d bytes are not a multiple of %d", t.element, dataBytes, size)
	case t.Rows == Unknown:
		return nil
	case present < t.Rows:
		return fmt.Errorf("truncated: the header claims %d %s, but the file holds %d", t.Rows, t.noun, present)
	case dataBytes > t.Rows*size:
		return fmt.Errorf("%d more bytes follow the %d %s that the header claims", dataBytes-t.Rows*size, t.Rows, t.noun)
	default:
		return nil
	}
}

// Held implements [stream.Source].
func (t *Cutter) Held() int { return 0 }

// Left implements [stream.Source].
func (t *Cutter) Left() (rows int64, rowBytes int) {
	if !t.in.Plain {
		return 0, 0
	}
	return t.end - t.next, t.RowBytes
}

// Cut implements [stream.Source].
func (t *Cutter) Cut(c *stream.Chunk, memory int) (err error) {
	rows := int(min(int64(max(memory/t.RowWeight, 1)), t.end-t.next))
	if size := rows * t.RowBytes; size <= cap(c.Data) {
		c.Data = c.Data[:size]
	} else {
		c.Data = scratch.Make[byte](size)
	}
	if t.in.Plain {
		err = t.ReadAt(c.Data, t.next)
	} else {
		c.Data, err = t.readOn(c.Data)
	}
	if err != nil {
		return t.in.Explain(err)
	}
	c.Name, c.Line = t.in.Name, t.next+1
	t.next += int64(len(c.Data) / t.RowBytes)
	if len(c.Data) == 0 {
		return io.EOF
	}
	return nil
}

// ReadAt fills data with the rows of a Plain input from the given one on.
func (t *Cutter) ReadAt(data []byte, row int64) error {
	if !t.transpose {
		_, err := t.in.ReadAt(data, t.offset+row*int64(t.RowBytes))
		return err
	}
	size, rows := t.element.Size, len(data)/t.RowBytes
	t.column = slices.Grow(t.column[:0], rows*size)[:rows*size]
	for at := 0; at < t.RowBytes && rows > 0; at += size {
		if _, err := t.in.ReadAt(t.column, t.offset+int64(at)*t.Rows+row*int64(size)); err != nil {
			return err
		}
		for i := range rows {
			copy(data[i*t.RowBytes+at:], t.column[i*size:][:size])
		}
	}
	return nil
}

// readOn reads a stream, whose length can be checked only at its end.
func (t *Cutter) readOn(data []byte) ([]byte, error) {
	n, err := t.in.Fill(data)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if n == len(data) && n > 0 {
		return data, nil
	}
	var surplus int64
	if len(data) == 0 && t.Rows != Unknown {
		if surplus, err = io.Copy(io.Discard, t.in); err != nil {
			return nil, err
		}
	}
	t.end = t.next + int64(n/t.RowBytes)
	return data[:n], t.checkLength(t.next*int64(t.RowBytes) + int64(n) + surplus)
}

// Measure implements [stream.Source].
func (t *Cutter) Measure(_, _ int) (stream.Part, error) {
	return stream.Part{Whole: stream.Identity{Size: t.in.Size, Heading: t.offset}}, nil
}

// Keep implements [stream.Source]. A part is as long as the one that a distributed
// sort leaves there, so the result needs no new memory.
func (t *Cutter) Keep(parts []stream.Part, part int) {
	shares := ranks.EvenShares(t.Rows, len(parts))
	t.next = ranks.Sum(shares[:part])
	t.end = t.next + shares[part]
}
