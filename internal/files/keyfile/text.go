package keyfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A text is an input with one number a line.
type text struct {
	*sheet.Sheet
	numbers *Numbers
}

// Parse implements [Source].
func (t text) Parse(chunk *stream.Chunk, keys *Keys) error {
	rows, footer, err := t.CutFooter(chunk)
	if err != nil {
		return err
	}
	room := slices.Grow(keys.data[:0], 8*(chunk.Lines+1))
	c := &column{Numbers: t.numbers, words: raw.Slice[uint64](room[:cap(room)]), origin: chunk.Origin}
	for err = errNewType; errors.Is(err, errNewType); {
		c.start()
		err = t.addLines(c, rows)
	}
	if err != nil {
		return err
	}
	if len(footer) > 0 && c.opts.KeepSkipped {
		c.found.KeptBelow = []stream.Place{chunk.At(0, bytes.TrimRight(footer, "\r\n"))}
	}
	c.moveTo(keys)
	c.Merge(c.found)
	return nil
}

func (t text) addLines(c *column, rest []byte) error {
	for ; len(rest) > 0; c.line++ {
		n, length := decimal.Scan(rest)
		if end := lineEnd(rest, length); end > 0 && length > 0 && c.tryAdd(n) {
			rest = rest[end:]
			continue
		}
		var line []byte
		line, rest = cutLine(rest)
		if len(line) > maxLine {
			return t.LongLine(c.origin.Line + int64(c.line))
		}
		if err := c.addLine(line); err != nil {
			return c.origin.At(c.line, bytes.TrimSpace(line)).Fail(err)
		}
	}
	return nil
}

// addLine takes a line that is more, or less, than a plain number.
func (c *column) addLine(line []byte) error {
	text := sheet.Trim(line)
	if n, length := decimal.Scan(text); length > 0 && length == len(text) && c.tryAdd(n) {
		return nil
	}
	if err := c.add(text); !errors.Is(err, errNotNumber) {
		return err
	}
	switch {
	case sheet.IsCommentLine(line):
		c.found.Comments.Add(&c.origin, c.line, line)
		if c.opts.KeepSkipped {
			c.found.KeptAbove = append(c.found.KeptAbove, c.origin.At(c.line, line))
		}
	case !cell.IsMissing(text):
		return fmt.Errorf("%w: %s", errNotNumber, advice(text, c.origin.Line+int64(c.line)))
	case c.sheets.Missing == sheet.AsNaN:
		return c.add([]byte("NaN"))
	case len(bytes.TrimSpace(line)) == 0:
		c.found.Blanks.Add(&c.origin, c.line, nil)
	case c.sheets.Missing == sheet.Skip:
		c.found.Missing.Add(&c.origin, c.line, line)
	default:
		return fmt.Errorf("%w, but a missing value: give --missing nan or --missing skip", errNotNumber)
	}
	return nil
}

// lineEnd returns where the next line starts, if a line end is at the position, or else 0.
func lineEnd(text []byte, at int) int {
	switch {
	case at == len(text):
		return at
	case text[at] == '\n':
		return at + 1
	case text[at] != '\r':
		return 0
	case at+1 < len(text) && text[at+1] == '\n':
		return at + 2
	default:
		return at + 1
	}
}

func cutLine(text []byte) (line, rest []byte) {
	at := 0
	for at < len(text) && text[at] != '\n' && text[at] != '\r' {
		at++
	}
	return text[:at], text[lineEnd(text, at):]
}

// advice returns the likely way to mend a line that is not a number.
func advice(text []byte, line int64) string {
	switch {
	case sheet.IsBinary(text):
		return stream.NotText
	case bytes.ContainsAny(text, ",;\t|"):
		return "want one number a line, with a decimal point and no separators; sort a table with --by COLUMN, " +
			"numbers such as 1,5 with --by 1 --decimal-comma, and 1,250.50 with --by 1 --delimiter tab"
	case line == 1:
		return "want a plain one such as -1234.5, --header if the line is a header, or --by 1 for amounts and times"
	default:
		return "want a plain one such as -1234.5; --by 1 reads amounts and times; " + sheet.OtherShapes
	}
}
