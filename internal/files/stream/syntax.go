package stream

import (
	"bytes"
	"iter"
)

// A Syntax says where the rows of a text end.
type Syntax struct {
	EOL       byte // the last byte of a line
	Delimiter byte // parts cells, unless it is 0
	// With SpansLines, a cell that starts with a quote goes on to the closing one, over
	// any line ends.
	SpansLines bool
}

// ClosingQuote returns where the quoted text that starts a slice ends, or -1 if it does
// not. Two quotes in a row are part of the text.
func ClosingQuote(text []byte) int {
	for at := 0; ; at += 2 {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return -1
		}
		at += next
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// openingQuote returns where the next quoted cell starts, or len(text).
func (s Syntax) openingQuote(text []byte, at int) int {
	for ; s.SpansLines; at++ {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			break
		}
		at += next
		if at == 0 || text[at-1] == s.Delimiter || text[at-1] == s.EOL {
			return at
		}
	}
	return len(text)
}

// unquoted yields the ranges of text that are outside quotes. Text starts a line, which
// may be inside them.
func (s Syntax) unquoted(text []byte, inside bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from <= len(text); inside = true {
			if inside {
				length := ClosingQuote(text[from:])
				if length < 0 {
					return
				}
				from += length + 1
			}
			to := s.openingQuote(text, from)
			if !yield(from, to) {
				return
			}
			from = to + 1
		}
	}
}

// firstRowEnd returns where the first whole row of text ends, or 0 if it has none.
func (s Syntax) firstRowEnd(text []byte, inside bool) int {
	for from, to := range s.unquoted(text, inside) {
		if i := bytes.IndexByte(text[from:to], s.EOL); i >= 0 {
			return from + i + 1
		}
	}
	return 0
}

// LastRowEnd returns where the last whole row of text ends, or 0 if it has none. The
// text starts a line, which may be inside quotes.
func (s Syntax) LastRowEnd(text []byte, inside bool) (end int) {
	for from, to := range s.unquoted(text, inside) {
		if i := bytes.LastIndexByte(text[from:to], s.EOL); i >= 0 {
			end = from + i + 1
		}
	}
	return end
}

// CountLines returns the number of line ends in text.
func (s Syntax) CountLines(text []byte) int { return bytes.Count(text, []byte{s.EOL}) }
