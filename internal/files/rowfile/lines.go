package rowfile

import (
	"bytes"
	"errors"
	"fmt"

	"golang.org/x/text/encoding"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// Lines are the lines of some inputs, to be sorted as bytes.
type Lines struct {
	Order runs.Order
	// HasHeader keeps the first line on top. It must be the same in all inputs.
	HasHeader bool
	MaxRow    int

	header []byte
}

// Open reads any header of an input, which has the given number.
func (l *Lines) Open(in *stream.Input, number int) (stream.Source[*Rows], error) {
	if in.Format != stream.Text {
		return nil, in.Explain(errors.New("it is binary, and --lines is for text"))
	}
	source := lineSource{stream.NewCutter(in, number, l.MaxRow)}
	if !l.HasHeader {
		return source, nil
	}
	header, err := source.FirstLine()
	if err != nil || len(header) == 0 {
		return source, err
	}
	line := append(bytes.Clone(bytes.TrimSuffix(header, []byte("\n"))), '\n')
	if l.header != nil && !bytes.Equal(line, l.header) {
		return nil, in.Explain(errors.New("its header differs from that of the first input"))
	}
	l.header = line
	source.Skip(len(header))
	return source, nil
}

type lineSource struct{ *stream.Cutter }

func (lineSource) Parse(c *stream.Chunk, rows *Rows) error {
	rows.Keys.grow(c.Lines+1, len(c.Data))
	for rest := c.Data; len(rest) > 0; {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		rows.Keys.Bytes = appendShort(rows.Keys.Bytes, rest[:end])
		rows.add(nil)
		rest = rest[min(end+1, len(rest)):]
	}
	return nil
}

// NewBatch returns an empty batch.
func (l *Lines) NewBatch() *Rows { return newRows(l.Order, false) }

// Survey returns nothing: any bytes are lines.
func (l *Lines) Survey() Nothing { return false }

// Nothing is the survey of a format that needs none. Gob cannot send an empty struct.
type Nothing bool

// Merge does nothing.
func (l *Lines) Merge(Nothing) {}

// Finish does nothing.
func (l *Lines) Finish() error { return nil }

// Notes returns none.
func (l *Lines) Notes() []string { return nil }

// Describe returns some number of lines in words.
func (l *Lines) Describe(lines int64) string { return fmt.Sprint(lines, " lines") }

// CheckOutput refuses all formats but text.
func (l *Lines) CheckOutput(format stream.Format) error { return wantText(format) }

func wantText(format stream.Format) error {
	if format != stream.Text {
		return fmt.Errorf("rows of text cannot be written as .%s, though their positions can, with --argsort", format)
	}
	return nil
}

// Heading returns what comes before the lines.
func (l *Lines) Heading(format stream.Format, count int64) []byte {
	if l.Order.Positions {
		return keyfile.PositionsHeading(format, count)
	}
	return l.header
}

// Encoding is nil: lines are bytes.
func (l *Lines) Encoding() encoding.Encoding { return nil }

// Print returns a range of sorted lines. It uses the buffer.
func (l *Lines) Print(format stream.Format, buffer *[]byte, rows *Rows, start, end int) []byte {
	return rows.print(format, buffer, start, end)
}
