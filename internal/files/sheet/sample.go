package sheet

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// classOf returns whether a cell is a cell.Amount, a cell.Time, a cell.Word or cell.NoValue.
func classOf(text string) cell.Traits {
	traits := new(cell.Reader).Read([]byte(strings.TrimSpace(text)))
	switch {
	case traits&cell.Code != 0:
		return cell.Word
	case traits&cell.Amount != 0:
		return cell.Amount
	default:
		return traits & (cell.Time | cell.Word | cell.NoValue)
	}
}

func isValue(text string) bool { return classOf(text)&(cell.Amount|cell.Time) != 0 }

// sampleRows are enough to outnumber the titles.
const sampleRows = 3 * maxTitles

// A sample is the first rows of a text, as one delimiter parts them.
type sample struct {
	stream.Syntax
	text      []byte
	all, rows []row // the latter are not blank
	// The commonest number of cells, how many rows have it, and the commonest without
	// the empty ones at the end.
	width, fitting, filled int
}

func (r *Reader) newSample(s stream.Syntax, head []byte) *sample {
	m := &sample{Syntax: s, text: head, all: splitRows(s, head, sampleRows+min(r.HeaderRows, len(head)))}
	m.rows = slices.DeleteFunc(slices.Clone(m.all), row.isBlank)
	m.width, m.fitting = m.commonest(func(r row) int { return r.width })
	m.filled, _ = m.commonest(func(r row) int { return r.filled })
	return m
}

// commonest returns the size that most rows have, and how many. A tie goes to the greater.
// Lines that look like comments count only if there is nothing else.
func (m *sample) commonest(sizeOf func(row) int) (size, rows int) {
	voters := slices.DeleteFunc(slices.Clone(m.rows), func(r row) bool {
		rest, isMarked := strings.CutPrefix(r.cells[0], "#")
		return isMarked && (len(r.cells) == 1 || strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "#"))
	})
	if len(voters) == 0 {
		voters = m.rows
	}
	counts := map[int]int{}
	for _, r := range voters {
		s := sizeOf(r)
		counts[s]++
		if counts[s] > rows || counts[s] == rows && s > size {
			size, rows = s, counts[s]
		}
	}
	return size, rows
}

// tableSample parts rows by a delimiter. Many writers of TSV never quote, so there a
// quote joins lines only if a line shows that it must.
func (r *Reader) tableSample(eol, delimiter byte, head []byte) *sample {
	s := stream.Syntax{EOL: eol, Delimiter: delimiter, SpansLines: delimiter != Blanks}
	if delimiter == '\t' && !r.SpansLines {
		m := r.newSample(stream.Syntax{EOL: eol, Delimiter: delimiter}, head)
		isPartOfRow := func(r row) bool {
			return hasOddQuotes(head[r.start:r.end]) && (r.width != m.width || m.width == 1)
		}
		if !slices.ContainsFunc(m.rows, isPartOfRow) {
			return m
		}
	}
	return r.newSample(s, head)
}

// bestSample returns the sample of the delimiter that gives the most rows one width. A
// delimiter that brings out the names of the wanted columns beats any that does not.
func (r *Reader) bestSample(eol byte, head []byte) *sample {
	if r.Delimiter != 0 {
		return r.tableSample(eol, r.Delimiter, head)
	}
	// Of two that fit equally well the later wins, since a comma is the likeliest to be part of a cell.
	candidates := ",|;\t"
	if r.DecimalComma && !bytes.Contains(head, []byte(`"`)) {
		candidates = candidates[1:]
	}
	var best *sample
	var bestScore int
	for _, delimiter := range []byte(candidates) {
		m, score := r.tableSample(eol, delimiter, head), 0
		if m.width > 1 {
			score = m.fitting
		}
		header := m.rowWithNames(r.Columns)
		isWord := func(r row) bool { return len(r.cells) > 1 || classOf(r.cells[0]) == cell.Word }
		switch {
		case header >= 0 && len(m.rows[header].cells) > 1:
			score += sampleRows
		case header >= 0 && delimiter == ';' && slices.ContainsFunc(best.rows[min(header+1, len(best.rows)):], isWord) &&
			!slices.ContainsFunc(m.rows[header+1:], isWord):
			return m // one column, whose commas are in its numbers
		}
		if best == nil || score > 0 && score >= bestScore {
			best, bestScore = m, score
		}
	}
	return best
}
