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
func (c Cell) In(row []byte) []byte { return c.Unquote(c.Written(row)) }

// Unquote returns the text of a cell, given it as it is written.
func (c Cell) Unquote(written []byte) []byte {
	if c.quoted {
		return unquote(written)
	}
	return written
}

func unquote(written []byte) []byte {
	text := written[1 : len(written)-1]
	if bytes.IndexByte(text, '"') >= 0 {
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

// maxCells is the most cells of a row that are listed, so that a row of millions takes no
// more memory than its text. Guesses go by those.
const maxCells = 4096

// A farCells function is given the cells that follow the first maxCells, some at a time.
type farCells func([]Cell)

func ignoreCells([]Cell) {}

// drain passes on the cells that are not listed, once they are more than some number.
func (far farCells) drain(cells []Cell, beyond int) []Cell {
	if len(cells) <= maxCells+beyond {
		return cells
	}
	far(cells[maxCells:])
	return cells[:maxCells]
}

// split appends the cells of the row that starts text, and returns the length of that row.
// The width is that of the table, or 0 if it is not yet known.
func split(s stream.Syntax, width int, text []byte, cells []Cell, far farCells) (_ []Cell, length int, err error) {
	cells, length, err = splitBySyntax(s, width, text, cells, far)
	return far.drain(cells, 0), length, err
}

func splitBySyntax(s stream.Syntax, width int, text []byte, cells []Cell, far farCells) (_ []Cell, length int, err error) {
	if s.SpansLines {
		return splitQuoted(s, text, cells, far)
	}
	line, _, _ := bytes.Cut(text, []byte{s.EOL})
	length = min(len(line)+1, len(text))
	line = bytes.TrimSuffix(line, []byte("\r"))
	switch {
	case s.Delimiter == 0:
		return append(cells, Cell{to: len(line)}), length, nil
	case s.Delimiter == Blanks:
		return splitAtBlanks(line, cells, far), length, nil
	case bytes.IndexByte(line, '"') < 0:
		return splitQuoted(s, text, cells, far)
	case bytes.Count(line, []byte{s.Delimiter})+1 == width, width == 0 && hasOddQuotes(line):
		return splitAtEach(s, line, cells, far), length, nil
	case hasOddQuotes(line):
		return cells, 0, ErrSpansLines
	}
	quoted, _, err := splitQuoted(s, line, cells, ignoreCells)
	if err != nil {
		return splitAtEach(s, line, cells, far), length, nil
	}
	if len(quoted) > maxCells {
		quoted, _, _ = splitQuoted(s, line, cells, far)
	}
	return quoted, length, nil
}

func hasOddQuotes(line []byte) bool { return bytes.Count(line, []byte(`"`))%2 == 1 }

func splitAtBlanks(line []byte, cells []Cell, far farCells) []Cell {
	start := 0
	for at := 0; at <= len(line); at++ {
		if at == len(line) || line[at] == ' ' || line[at] == '\t' {
			if at > start {
				cells = append(far.drain(cells, maxCells), Cell{from: start, to: at})
			}
			start = at + 1
		}
	}
	return cells
}

// splitAtEach parts a line at every delimiter. Quotes are text, unless they enclose a cell.
func splitAtEach(s stream.Syntax, line []byte, cells []Cell, far farCells) []Cell {
	for at := 0; at <= len(line); at++ {
		c := Cell{from: at, to: cellEnd(s, line, at)}
		at = c.to
		if text := line[c.from:c.to]; len(text) > 1 && text[0] == '"' && stream.ClosingQuote(text[1:]) == len(text)-2 {
			c = Cell{c.from + 1, c.to - 1, true}
		}
		cells = append(far.drain(cells, maxCells), c)
	}
	return cells
}

// splitQuoted is split for cells as RFC 4180 has them.
func splitQuoted(s stream.Syntax, text []byte, cells []Cell, far farCells) (_ []Cell, length int, err error) {
	for at := 0; ; at++ {
		if at == len(text) || text[at] != '"' {
			cells, at = appendPlain(s, text, at, cells, far)
		} else {
			var c Cell
			if c, at, err = quotedCell(s, text, at); err != nil {
				return cells, 0, err
			}
			cells = append(far.drain(cells, maxCells), c)
		}
		if at < len(text) && text[at] == s.Delimiter {
			continue
		}
		if last := &cells[len(cells)-1]; last.to == at && at > last.from && text[at-1] == '\r' {
			last.to--
		}
		return cells, min(at+1, len(text)), nil
	}
}

// appendPlain appends the cells from some position up to one with a quote, or to the end of
// the row. It returns where the last of them ends.
func appendPlain(s stream.Syntax, text []byte, from int, cells []Cell, far farCells) (_ []Cell, end int) {
	for window := from; ; window += windowSize {
		cells = far.drain(cells, maxCells)
		for ends := endsIn(s, text[window:]); ends != 0; ends &= ends - 1 {
			end = window + bits.TrailingZeros32(ends)
			cells = append(cells, Cell{from: from, to: end})
			if from = end + 1; from >= len(text) || text[end] == s.EOL || text[from] == '"' {
				return cells, end
			}
		}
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
func cellEnd(s stream.Syntax, text []byte, at int) int {
	for at < len(text) && text[at] != s.Delimiter && text[at] != s.EOL {
		at++
	}
	return at
}

// windowSize holds several cells. To find their ends at once spares a wrong branch for each.
const windowSize = 32

// endsIn has a bit for each byte of the window that starts text, set where a cell may end.
func endsIn(s stream.Syntax, text []byte) uint32 {
	if len(text) < windowSize {
		var padded [windowSize]byte
		padded[copy(padded[:], text)] = s.EOL
		text = padded[:]
	}
	const each = 0x0101010101010101
	delimiters, lineEnds := each*uint64(s.Delimiter), each*uint64(s.EOL)
	return equalBytes(binary.LittleEndian.Uint64(text), delimiters, lineEnds) |
		equalBytes(binary.LittleEndian.Uint64(text[8:]), delimiters, lineEnds)<<8 |
		equalBytes(binary.LittleEndian.Uint64(text[16:]), delimiters, lineEnds)<<16 |
		equalBytes(binary.LittleEndian.Uint64(text[24:]), delimiters, lineEnds)<<24
}

// equalBytes has a bit for each byte of a word, set if it is that of a or of b, which are ASCII.
func equalBytes(word, a, b uint64) uint32 {
	const lowBits = 0x7f7f7f7f7f7f7f7f // added to any difference, they carry into its top bit
	const gather = 0x0002040810204081  // moves the top bit of each byte into the top byte
	low := word & lowBits
	others := ((low^a)+lowBits)&((low^b)+lowBits) | word
	return uint32(^(others | lowBits) * gather >> 56)
}
