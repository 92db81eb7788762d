package rowfile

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

// A cell is a range of a row's text, without any quotes around it.
type cell struct {
	from, to int
	quoted   bool
}

// in returns the text of a cell, given that of its row.
func (c cell) in(row []byte) []byte {
	text := row[c.from:c.to]
	if c.quoted && bytes.IndexByte(text, '"') >= 0 {
		return bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))
	}
	return text
}

// split appends the cells of the row that starts text, and returns the length of that row.
func split(s stream.Syntax, text []byte, cells []cell) (_ []cell, length int, err error) {
	for at := 0; ; at++ {
		c := cell{from: at}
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
func quotedCell(s stream.Syntax, text []byte, at int) (_ cell, end int, err error) {
	length := stream.ClosingQuote(text[at+1:])
	if length < 0 {
		return cell{}, 0, errOpenQuote
	}
	closing := at + 1 + length
	end = cellEnd(s, text, closing+1)
	switch {
	case end == closing+1 || len(bytes.TrimSpace(text[closing+1:end])) == 0:
		return cell{at + 1, closing, true}, end, nil
	case s.Delimiter == '\t' && bytes.IndexByte(text[at:end], s.EOL) < 0 && bytes.IndexByte(text[at:end], '\t') < 0:
		return cell{from: at, to: end}, end, nil // many writers of TSV never quote
	default:
		return cell{}, 0, errAfterQuote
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
