package keyfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
)

const (
	maxLine    = 64 << 10 // far beyond any number, and soon met in a binary file
	otherModes = "sort a table with --by COLUMN, and any text with --lines"
)

// A text is an input with one number a line.
type text struct {
	*stream.Cutter
	numbers *Numbers
}

func (n *Numbers) openText(in *stream.Input, number int) (stream.Source[*Keys], error) {
	t := text{stream.NewCutter(in, number, maxLine), n}
	t.Advice = ": want one number a line, or a name that ends in .npy or .bin"
	head, _, err := t.Head()
	if err != nil {
		return nil, err
	}
	titles, length, err := t.findTitles(head)
	if len(titles) > 0 {
		n.titles = append(n.titles, titles)
	}
	t.Skip(length)
	return t, err
}

// findTitles returns the lines above the first number, and where the last of them ends.
func (t text) findTitles(head []byte) (titles []stream.Place, end int, err error) {
	header, plain := t.numbers.opts.Header, 0
	// A spreadsheet's empty row is "". It is a missing value, unless a title follows.
	afterEmptyRow := false
	for rest, below := head, 0; len(rest) > 0; below++ {
		var line []byte
		line, rest = cutLine(rest)
		cell := cellOf(line)
		switch {
		case len(bytes.TrimSpace(line)) == 0:
			continue
		case len(line) > maxLine, isComment(line) && afterEmptyRow:
			return titles, end, nil
		case isComment(line):
		case header == stream.WithHeader && plain == 0, header == stream.GuessHeader && isTitle(cell):
			plain++
			afterEmptyRow = false
		case len(cell) == 0:
			afterEmptyRow = true
			continue
		default:
			return titles, end, nil
		}
		titles, end = append(titles, t.Origin().At(below, line)), len(head)-len(rest)
		if plain > stream.MaxTitles {
			return nil, 0, fmt.Errorf("%w, nor are the next %d lines: %s", titles[0].Fail(errNotNumber), stream.MaxTitles, otherModes)
		}
	}
	return titles, end, nil
}

// Parse is that of a [stream.Source].
func (t text) Parse(chunk *stream.Chunk, keys *Keys) error {
	c := newColumn(t.numbers.opts.Type, chunk, keys)
	for rest := chunk.Data; len(rest) > 0; c.line++ {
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
		if err := t.addLine(c, line); err != nil {
			return c.origin.At(c.line, bytes.TrimSpace(line)).Fail(err)
		}
	}
	c.moveTo(keys)
	t.numbers.Merge(c.found)
	return nil
}

// addLine takes a line that is more, or less, than a plain number.
func (t text) addLine(c *column, line []byte) error {
	opts, cell := &t.numbers.opts, cellOf(line)
	if n, length := decimal.Scan(cell); length > 0 && length == len(cell) && c.tryAdd(n) {
		return nil
	}
	if err := c.add(cell); !errors.Is(err, errNotNumber) {
		return err
	}
	isBlank := len(bytes.TrimSpace(line)) == 0
	switch {
	case isComment(line):
		c.found.Comments.Add(&c.origin, c.line, line)
		if opts.KeepSkipped {
			c.found.Kept = append(c.found.Kept, c.origin.At(c.line, line))
		}
	case !decimal.IsMissing(cell):
		return fmt.Errorf("%w: %s", errNotNumber, advice(cell, c.origin.Line+int64(c.line)))
	case opts.Missing == decimal.AsNaN:
		return c.add([]byte("NaN"))
	case isBlank:
		c.found.Blanks.Add(&c.origin, c.line, nil)
	case opts.Missing == decimal.Skip:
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

// cellOf returns a line without the spaces and the quotes around it.
func cellOf(line []byte) []byte {
	line = bytes.TrimSpace(line)
	if last := len(line) - 1; last > 0 && line[0] == '"' && line[last] == '"' {
		return bytes.TrimSpace(line[1:last])
	}
	return line
}

func isComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasPrefix(line, []byte("#")) && !decimal.IsMissing(line) && !controlCharacter.Match(line)
}

var (
	controlCharacter = regexp.MustCompile(`[\x00-\x08\x0e-\x1f]`)
	digitFirst       = regexp.MustCompile(`^[^\pL#]*\pN`)
	twoWords         = regexp.MustCompile(`\pL{2,}\s+\pL{2,}|\pL_\pL`)
)

// isTitle reports whether a line may be skipped. It may not if it starts as a number gone
// wrong does, such as "1,5", "$5" or "5 kg". Nothing tells "USD 5" from "Run 7".
func isTitle(cell []byte) bool {
	if _, err := parseFloat(cell, 64); !errors.Is(err, errNotNumber) || controlCharacter.Match(cell) || decimal.IsMissing(cell) {
		return false
	}
	return !digitFirst.Match(cell) || twoWords.Match(cell)
}

// advice returns the likely way to mend a line that is not a number.
func advice(cell []byte, line int64) string {
	switch {
	case controlCharacter.Match(cell):
		return stream.NotText
	case bytes.ContainsAny(cell, ",;\t|"):
		return "want one number a line, with a decimal point and no separators; sort a table with --by COLUMN, and numbers such as 1,5 with --by 1 --decimal-comma"
	case line == 1:
		return "want a plain one such as -1234.5, or --header if the line is a header"
	default:
		return "want a plain one such as -1234.5; " + otherModes
	}
}
