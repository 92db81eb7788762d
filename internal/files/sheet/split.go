package sheet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// The ways in which a row can be broken. Each completes a sentence about its text.
var (
	errOpenQuote  = errors.New("has a quote that is not closed")
	errAfterQuote = errors.New("has text after a closing quote: a quote inside a quoted cell is written twice")
)

// A Cell is a range of a row's text, without any quotes around it.
type Cell struct {
	from, to int
	quoted   bool
}

// In returns the text of a cell, given that of its row.
func (c Cell) In(row []byte) []byte {
	text := row[c.from:c.to]
	if c.quoted && bytes.IndexByte(text, '"') >= 0 {
		return bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))
	}
	return text
}

// Written returns a cell with any quotes around it, given the text of its row.
func (c Cell) Written(row []byte) []byte {
	if c.quoted {
		return row[c.from-1 : c.to+1]
	}
	return row[c.from:c.to]
}

// ErrSpansLines says that a line of a TSV is part of a row, so that its quotes do join lines.
var ErrSpansLines = errors.New("has a quote that is not closed on its line")

// split appends the cells of the row that starts text, and returns the length of that row.
// The width is that of the table, or 0 if it is not yet known.
func split(s stream.Syntax, width int, text []byte, cells []Cell) (_ []Cell, length int, err error) {
	if s.SpansLines {
		return splitQuoted(s, text, cells)
	}
	line, _, _ := bytes.Cut(text, []byte{s.EOL})
	length = min(len(line)+1, len(text))
	line = bytes.TrimSuffix(line, []byte("\r"))
	switch {
	case s.Delimiter == 0:
		return append(cells, Cell{to: len(line)}), length, nil
	case s.Delimiter == Blanks:
		return splitAtBlanks(line, cells), length, nil
	case bytes.IndexByte(line, '"') < 0:
		return splitQuoted(s, text, cells)
	case bytes.Count(line, []byte{s.Delimiter})+1 == width, width == 0 && hasOddQuotes(line):
		return splitAtEach(s, line, cells), length, nil
	case hasOddQuotes(line):
		return cells, 0, ErrSpansLines
	}
	if quoted, _, err := splitQuoted(s, line, cells); err == nil {
		return quoted, length, nil
	}
	return splitAtEach(s, line, cells), length, nil
}

func hasOddQuotes(line []byte) bool { return bytes.Count(line, []byte(`"`))%2 == 1 }

func splitAtBlanks(line []byte, cells []Cell) []Cell {
	start := 0
	for at := 0; at <= len(line); at++ {
		if at == len(line) || line[at] == ' ' || line[at] == '\t' {
			if at > start {
				cells = append(cells, Cell{from: start, to: at})
			}
			start = at + 1
		}
	}
	return cells
}

// splitAtEach parts a line at every delimiter. Quotes are text, unless they enclose a cell.
func splitAtEach(s stream.Syntax, line []byte, cells []Cell) []Cell {
	for at := 0; at <= len(line); at++ {
		c := Cell{from: at, to: cellEnd(s, line, at)}
		at = c.to
		if text := line[c.from:c.to]; len(text) > 1 && text[0] == '"' && stream.ClosingQuote(text[1:]) == len(text)-2 {
			c = Cell{c.from + 1, c.to - 1, true}
		}
		cells = append(cells, c)
	}
	return cells
}

// splitQuoted is split for cells as RFC 4180 has them.
func splitQuoted(s stream.Syntax, text []byte, cells []Cell) (_ []Cell, length int, err error) {
	for at := 0; ; at++ {
		c := Cell{from: at}
		if at < len(text) && text[at] == '"' {
			if c, at, err = quotedCell(s, text, at); err != nil {
				return cells, 0, err
			}
		} else {
			at = cellEnd(s, text, at)
			c.to = at
		}
		if at < len(text) && text[at] == s.Delimiter {
			cells = append(cells, c)
			continue
		}
		if c.to == at && at > c.from && text[at-1] == '\r' {
			c.to--
		}
		return append(cells, c), min(at+1, len(text)), nil
	}
}

// quotedCell returns the cell that opens with a quote at some position, and where it ends.
func quotedCell(s stream.Syntax, text []byte, at int) (_ Cell, end int, err error) {
	length := stream.ClosingQuote(text[at+1:])
	if length < 0 {
		return Cell{}, 0, errOpenQuote
	}
	closing := at + 1 + length
	end = cellEnd(s, text, closing+1)
	switch {
	case end == closing+1 || len(bytes.TrimSpace(text[closing+1:end])) == 0:
		return Cell{at + 1, closing, true}, end, nil
	case s.Delimiter == '\t' && bytes.IndexByte(text[at:end], s.EOL) < 0 && bytes.IndexByte(text[at:end], '\t') < 0:
		return Cell{from: at, to: end}, end, nil // many writers of TSV never quote
	default:
		return Cell{}, 0, errAfterQuote
	}
}

// cellEnd returns the position of the next delimiter or line end, or else len(text).
// Cells are too short for bytes.IndexAny, so it tests eight bytes at a time.
func cellEnd(s stream.Syntax, text []byte, at int) int {
	const each = 0x0101010101010101
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		a, b := word^each*uint64(s.Delimiter), word^each*uint64(s.EOL)
		// The lowest byte that is zero is the first to borrow.
		if zeros := ((a-each)&^a | (b-each)&^b) & (0x80 * each); zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	for at < len(text) && text[at] != s.Delimiter && text[at] != s.EOL {
		at++
	}
	return at
}
