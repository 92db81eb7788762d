package stream

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lanesort/lanesort/internal/runs"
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
	// The chunk that IsLast holds every row that starts in the last Tail bytes of the input.
	Tail int

	in        *Input
	next      Origin
	offset    int64  // of pending, in the input
	pending   []byte // read, but not yet cut
	ended     bool
	hasSequel bool // whether the input goes on after the part that is read
	rowSize   int  // the mean of the last chunk
}

// NewCutter returns a cutter of lines that end in LF, for the input of the given number.
func NewCutter(in *Input, number, maxRow int) *Cutter {
	return &Cutter{Syntax: Syntax{EOL: '\n'}, MaxRow: maxRow, in: in, next: Origin{number, in.Name, 1}, rowSize: 1}
}

// BOM is the byte-order mark in UTF-8.
const BOM = "\ufeff"

// HeadBytes hold the titles, the header and enough rows to judge a table by.
const HeadBytes = 256 << 10

// Decode has the input read as UTF-8, and sets EOL by its first lines. It consumes a
// byte-order mark, and reports that.
func (t *Cutter) Decode() (hasBOM bool, err error) {
	t.in.decode()
	for size := HeadBytes; ; size = t.longer(size) {
		if t.pending, err = t.readOn(t.pending, size); err != nil {
			return false, err
		}
		if t.ended || size > t.MaxRow || bytes.ContainsAny(t.pending, "\r\n") {
			break
		}
	}
	hasBOM = bytes.HasPrefix(t.pending, []byte(BOM))
	if hasBOM {
		t.Skip(len(BOM))
	}
	if endsLinesWithCR(t.pending) {
		t.EOL = '\r'
	}
	return hasBOM, nil
}

// endsLinesWithCR passes over quoted text, since a spreadsheet that ends rows so still
// breaks the lines of a cell with LF. So it does over a last LF, which many editors add.
func endsLinesWithCR(text []byte) bool {
	if inner := bytes.TrimRight(text, "\r\n"); bytes.ContainsAny(inner, "\r\n") {
		text = inner
	}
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

// Head returns the next rows without consuming them. They are valid until another call.
func (t *Cutter) Head() (_ *Chunk, err error) {
	var end int
	t.pending, end, err = t.fill(t.pending, HeadBytes)
	return &Chunk{t.pending[:end], t.next, t.CountLines(t.pending[:end]), t.isLast(t.pending, end)}, err
}

// Skip consumes the first bytes of the Head.
func (t *Cutter) Skip(n int) {
	t.next.Line += int64(t.CountLines(t.pending[:n]))
	t.pending, t.offset = t.pending[n:], t.offset+int64(n)
}

// fill reads on until text starts with whole rows of about some size, and returns where
// they end. That is 0 only at the end of the input.
func (t *Cutter) fill(text []byte, size int) (_ []byte, end int, err error) {
	for ; ; size = t.longer(size) {
		if text, err = t.readOn(text, size+t.Tail); err != nil {
			return text, 0, err
		}
		if t.ended && len(text) <= size+t.Tail {
			return text, len(text), nil
		}
		if end = t.LastRowEnd(text[:size], false); end > 0 {
			return text, end, nil
		}
		if size > t.MaxRow {
			return text, 0, t.tooLong(text)
		}
	}
}

// longer returns how much to read if some bytes hold no whole row. It grows slowly, since all
// that follows a long row is copied again for each chunk.
func (t *Cutter) longer(size int) int { return min(size+max(size/4, min(size, HeadBytes)), t.MaxRow+1) }

func (t *Cutter) isLast(text []byte, end int) bool {
	return t.ended && end == len(text) && !t.hasSequel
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

// Held implements [Source].
func (t *Cutter) Held() int { return cap(t.pending) }

// Left implements [Source].
func (t *Cutter) Left() (rows int64, rowBytes int) { return 0, 0 }

// Cut implements [Source]. The last row may lack its line end.
func (t *Cutter) Cut(c *Chunk, memory int) error {
	size := memory / (runs.ByteWeight*t.rowSize + runs.RowWeight) * t.rowSize
	if size == 0 { // the last row was long, but the next need not be
		size = max(memory/runs.ByteWeight, 1)
	}
	text := c.Data[:0]
	if len(t.pending) > max(cap(text), 2*HeadBytes) { // a long first row is not copied
		text, t.pending = t.pending, nil
	} else {
		text = append(text, t.pending...)
	}
	text, end, err := t.fill(text, size)
	if end == 0 {
		return cmp.Or(err, io.EOF)
	}
	// Rows may have become much shorter, and so many more.
	lines := t.CountLines(text[:end])
	for lines > memory/runs.RowWeight {
		half := t.LastRowEnd(text[:min(end/2, max(len(text)-t.Tail, 0))], false)
		if half == 0 {
			break
		}
		end, lines = half, t.CountLines(text[:half])
	}
	t.pending = append(t.pending[:0], text[end:]...)
	*c = Chunk{text[:end], t.next, lines, t.isLast(text, end)}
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
