package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxRow is the most bytes in a line, or in a row of a table or an array. It is what makes
// a quote that is never closed an error soon, and not at the end of a huge file.
const MaxRow = 64 << 20

// ErrLongRow is wrapped by the error for a row past the limit of a Cutter.
var ErrLongRow = errors.New("is longer than")

// A Cutter cuts text into chunks.
type Cutter struct {
	Syntax
	MaxRow int    // in bytes
	Advice string // follows the error for a longer row

	in      *Input
	next    Origin
	offset  int64  // of pending, in the input
	pending []byte // read, but not yet cut
	ended   bool
	rowSize int // the mean of the last chunk
}

// NewCutter returns a cutter of lines that end in LF, for the input of the given number.
func NewCutter(in *Input, number, maxRow int) *Cutter {
	return &Cutter{Syntax: Syntax{EOL: '\n'}, MaxRow: maxRow, in: in, next: Origin{number, in.Name, 1}, rowSize: 1}
}

// Origin returns the line that the next chunk starts with.
func (t *Cutter) Origin() Origin { return t.next }

// BOM is the byte-order mark in UTF-8.
const BOM = "\ufeff"

// headBytes hold the titles, the header and enough rows to judge a table by.
const headBytes = 256 << 10

// Head returns the first whole lines without consuming them, and sets EOL by them. It
// consumes a byte-order mark, and reports that.
func (t *Cutter) Head() (head []byte, hasBOM bool, err error) {
	t.in.Decode()
	for size := headBytes; ; size *= 2 {
		if t.pending, err = t.readOn(t.pending, size); err != nil {
			return nil, false, err
		}
		if t.ended || size > t.MaxRow || bytes.ContainsAny(t.pending, "\r\n") {
			break
		}
	}
	hasBOM = bytes.HasPrefix(t.pending, []byte(BOM))
	if hasBOM {
		t.Skip(len(BOM))
	}
	if hasOnlyCR(t.pending) {
		t.EOL = '\r'
	}
	if t.ended {
		return t.pending, hasBOM, nil
	}
	end := bytes.LastIndexByte(t.pending, t.EOL) + 1
	if end == 0 {
		return nil, false, t.tooLong(t.pending)
	}
	return t.pending[:end], hasBOM, nil
}

// hasOnlyCR reports whether lines end in CR. It passes over quoted text, since a
// spreadsheet that ends rows so still breaks the lines of a cell with LF.
func hasOnlyCR(text []byte) bool {
	if bytes.IndexByte(text, '\n') < 0 {
		return bytes.IndexByte(text, '\r') >= 0
	}
	hasCR, isQuoted := false, false
	for part := range bytes.SplitSeq(text, []byte(`"`)) {
		if !isQuoted && bytes.IndexByte(part, '\n') >= 0 {
			return false
		}
		hasCR = hasCR || !isQuoted && bytes.IndexByte(part, '\r') >= 0
		isQuoted = !isQuoted
	}
	return hasCR
}

// FirstLine returns the first line as it is, without consuming it.
func (t *Cutter) FirstLine() (_ []byte, err error) {
	for size := headBytes; ; size = min(2*size, t.MaxRow+1) {
		if t.pending, err = t.readOn(t.pending, size); err != nil {
			return nil, err
		}
		switch end := bytes.IndexByte(t.pending, t.EOL); {
		case end >= 0:
			return t.pending[:end+1], nil
		case t.ended:
			return t.pending, nil
		case size > t.MaxRow:
			return nil, t.LongLine(1)
		}
	}
}

// Skip consumes the first bytes of the Head, or the FirstLine.
func (t *Cutter) Skip(n int) {
	t.next.Line += int64(t.CountLines(t.pending[:n]))
	t.pending, t.offset = t.pending[n:], t.offset+int64(n)
}

// readOn appends to text until that has the given size, or the input ends.
func (t *Cutter) readOn(text []byte, size int) ([]byte, error) {
	if t.ended || len(text) >= size {
		return text, nil
	}
	text = slices.Grow(text, size-len(text))
	n, err := t.in.Fill(text[len(text):size])
	t.ended = errors.Is(err, io.EOF)
	if t.ended {
		err = nil
	}
	return text[:len(text)+n], t.in.Explain(err)
}

// Left is that of a [Source].
func (t *Cutter) Left() (rows int64, rowBytes int) { return 0, 0 }

// Cut is that of a [Source]. The last row may lack its line end.
func (t *Cutter) Cut(c *Chunk, memory int) error {
	text, end := c.Data[:0], 0
	text = append(text, t.pending...)
	rows := max(memory/(ByteWeight*t.rowSize+RowWeight), 1)
	for size := rows * t.rowSize; end == 0; size = min(2*size, t.MaxRow+1) {
		var err error
		if text, err = t.readOn(text, size); err != nil {
			return err
		}
		if len(text) == 0 {
			return io.EOF
		}
		if t.ended && len(text) <= size {
			end = len(text)
			break
		}
		end = t.lastRowEnd(text[:size], false)
		if end == 0 && size > t.MaxRow {
			return t.tooLong(text)
		}
	}
	// Rows may have become much shorter, and so many more.
	lines := t.CountLines(text[:end])
	for lines > memory/RowWeight {
		half := t.lastRowEnd(text[:end/2], false)
		if half == 0 {
			break
		}
		end, lines = half, t.CountLines(text[:half])
	}
	t.pending = append(t.pending[:0], text[end:]...)
	*c = Chunk{text[:end], t.next, lines}
	t.next.Line += int64(lines)
	t.rowSize = max(end/max(lines, 1), 1)
	return nil
}

func (t *Cutter) tooLong(row []byte) error {
	if t.CountLines(row[:min(len(row), t.MaxRow)]) > 0 {
		return t.in.Explain(fmt.Errorf("line %d starts a row that %w %s: a quote in it is not closed", t.next.Line, ErrLongRow, t.limit()))
	}
	return t.LongLine(t.next.Line)
}

// LongLine returns the error for a line of more than MaxRow bytes.
func (t *Cutter) LongLine(line int64) error {
	return t.in.Explain(fmt.Errorf("line %d %w %s%s", line, ErrLongRow, t.limit(), t.Advice))
}

func (t *Cutter) limit() string {
	if t.MaxRow >= 1<<20 {
		return fmt.Sprint(t.MaxRow>>20, " MiB")
	}
	return fmt.Sprint(t.MaxRow>>10, " KiB")
}
