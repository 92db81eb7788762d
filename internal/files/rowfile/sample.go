package rowfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// delimiters are those that are recognised. Of two that fit equally well the first is
// taken, since a comma is the likeliest to be part of a cell.
const delimiters = "\t;|,"

// sampleRows are enough to outnumber the titles.
const sampleRows = 3 * stream.MaxTitles

// A sample is the first rows of a table that are not blank, as one delimiter parts them.
type sample struct {
	stream.Syntax
	rows []sampleRow
	// The commonest number of cells, how many rows have it, and the commonest without
	// the empty ones at the end.
	width, fitting, filled int
}

type sampleRow struct {
	cells      []string // without the spaces around them
	start, end int
}

// filled returns the number of cells up to the last that is not empty.
func (r sampleRow) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func newSample(s stream.Syntax, head []byte) *sample {
	m := &sample{Syntax: s}
	for at := 0; at < len(head) && len(m.rows) < sampleRows; {
		cells, length, err := split(s, head[at:], nil)
		if err != nil { // a title need not be a proper row; if it is data, parsing will say so
			line, _, _ := bytes.Cut(head[at:], []byte{s.EOL})
			cells, length = []cell{{to: len(line)}}, min(len(line)+1, len(head)-at)
		}
		row := sampleRow{start: at, end: at + length}
		for _, c := range cells {
			row.cells = append(row.cells, strings.TrimSpace(string(c.in(head[at:]))))
		}
		at += length
		if row.filled() > 0 {
			m.rows = append(m.rows, row)
		}
	}
	m.width, m.fitting = m.commonest(func(r sampleRow) int { return len(r.cells) })
	m.filled, _ = m.commonest(sampleRow.filled)
	return m
}

// lineEnd returns that of the first row. Those inside its cells may be others.
func (m *sample) lineEnd(head []byte) string {
	if len(m.rows) > 0 && bytes.HasSuffix(head[:m.rows[0].end], []byte("\r\n")) {
		return "\r\n"
	}
	return string(m.EOL)
}

// commonest returns the size that most rows have, and how many. A tie goes to the greater.
func (m *sample) commonest(sizeOf func(sampleRow) int) (size, rows int) {
	counts := map[int]int{}
	for _, row := range m.rows {
		s := sizeOf(row)
		counts[s]++
		if counts[s] > rows || counts[s] == rows && s > size {
			size, rows = s, counts[s]
		}
	}
	return size, rows
}

// sampleOf returns the sample of the delimiter that gives the most rows one width. A
// delimiter that brings out the keys' names beats any that does not.
func (t *Table) sampleOf(eol byte, head []byte) *sample {
	if t.opts.Delimiter != 0 {
		return newSample(stream.Syntax{EOL: eol, Delimiter: t.opts.Delimiter}, head)
	}
	candidates := delimiters
	if t.opts.DecimalComma && !bytes.Contains(head, []byte(`"`)) {
		candidates = strings.TrimSuffix(candidates, ",")
	}
	var best *sample
	var bestScore int
	for _, delimiter := range slices.Backward([]byte(candidates)) {
		m, score := newSample(stream.Syntax{EOL: eol, Delimiter: delimiter}, head), 0
		if m.width > 1 {
			score = m.fitting
		}
		if row := m.rowWithNames(t.keys); row >= 0 && len(m.rows[row].cells) > 1 {
			score += sampleRows
		}
		if best == nil || score > 0 && score >= bestScore {
			best, bestScore = m, score
		}
	}
	return best
}
