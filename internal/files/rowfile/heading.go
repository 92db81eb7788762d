package rowfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// firstFullRow returns the first row that does not look like a title.
func (m *sample) firstFullRow() int {
	row := slices.IndexFunc(m.rows, func(r sampleRow) bool {
		// A spreadsheet saves a title with empty cells after it.
		isPadded := r.filled() == 1 && m.filled > 1 && !looksLikeData(r.cells[0])
		return len(r.cells) >= m.filled && !isPadded && !strings.HasPrefix(r.cells[0], "# ")
	})
	if row > stream.MaxTitles {
		return 0
	}
	return max(row, 0)
}

// names returns the cells of a row as a header, which NumPy starts with "# ".
func (r sampleRow) names() []string {
	names := slices.Clone(r.cells)
	names[0] = strings.TrimPrefix(names[0], "# ")
	return names
}

// rowWithNames returns the header that has the names among the keys, or -1 if none does
// or all keys are numbers.
func (m *sample) rowWithNames(keys []Key) int {
	var wanted []string
	for _, key := range keys {
		if _, isNumber := key.position(m.width); !isNumber {
			wanted = append(wanted, key.Column)
		}
	}
	if len(wanted) == 0 || len(m.rows) == 0 {
		return -1
	}
	hasAll := func(r sampleRow) bool {
		names := r.names()
		return !slices.ContainsFunc(wanted, func(name string) bool { return indexOf(names, name) < 0 })
	}
	first := m.firstFullRow()
	for row := first; row >= 0; row-- {
		if hasAll(m.rows[row]) {
			return row
		}
	}
	// A title may be as wide as the table. But a cell far down is data, whatever it says.
	const wideTitles = 5
	for row := first + 1; row < min(first+1+wideTitles, len(m.rows)-1); row++ {
		if hasAll(m.rows[row]) && !slices.ContainsFunc(m.rows[row].cells, looksLikeData) {
			return row
		}
	}
	return -1
}

func looksLikeData(cell string) bool {
	text := []byte(cell)
	_, isNumber := decimal.Split(text)
	return isNumber || isPaddedTime(text) || disguiseOf(text) != noDisguise
}

// namesNumbers reports whether some cell of a row is a word above a column of numbers.
func (m *sample) namesNumbers(row int) bool {
	for column, name := range m.rows[row].cells {
		numbers, others := 0, 0
		for _, below := range m.rows[row+1:] {
			if column < len(below.cells) && looksLikeData(below.cells[column]) {
				numbers++
			} else if column < len(below.cells) && !decimal.IsMissing([]byte(below.cells[column])) {
				others++
			}
		}
		if numbers > others && !looksLikeData(name) && !isNoNumber([]byte(name)) {
			return true
		}
	}
	return false
}

// A heading is what stands above the data of a table.
type heading struct {
	stream.Syntax
	titles, header []byte
	names          []string // nil if there is no header
	width          int
	notes          []string
}

// findHeading parts the first rows of a table into titles, a header and data.
func (t *Table) findHeading(m *sample, head []byte, origin stream.Origin) (heading, error) {
	h := heading{Syntax: m.Syntax, width: m.width}
	place := func(r sampleRow) stream.Place {
		return origin.At(m.CountLines(head[:r.start]), bytes.TrimRight(head[r.start:r.end], "\r\n"))
	}
	if t.opts.Header == stream.NoHeader {
		return h, nil
	}
	row, hasHeader := m.rowWithNames(t.keys), true
	if row < 0 {
		row = m.firstFullRow()
		var doubt string
		hasHeader, doubt = t.guessHeader(m, row)
		if doubt != "" {
			h.notes = append(h.notes, place(m.rows[row]).Note(doubt))
		}
	}
	first := m.rows[row]
	if row > 0 {
		var titles []stream.Place
		for _, title := range m.rows[:row] {
			titles = append(titles, place(title))
		}
		h.notes = append(h.notes, stream.TitlesNote("kept on top", titles, "the table"))
		h.titles = head[:m.rows[row-1].end]
	}
	if hasHeader {
		h.titles, h.header = head[:first.start], head[first.start:first.end]
		h.names, h.width = first.names(), len(first.cells)
	} else if row > 0 && t.opts.Delimiter == 0 && m.isOneColumnWithCommas(head, row) {
		return h, place(first).Fail(errors.New("may be one number or two cells: give --decimal-comma or --delimiter ,"))
	}
	return h, nil
}

// guessHeader reports whether a row is a header, and any doubt about that.
func (t *Table) guessHeader(m *sample, row int) (hasHeader bool, doubt string) {
	wantsName := slices.ContainsFunc(t.keys, func(k Key) bool { return strings.Trim(k.Column, "0123456789") != "" })
	isData := func(cell string) bool { return looksLikeData(cell) || m.width == 1 && isNoNumber([]byte(cell)) }
	switch {
	case t.opts.Header == stream.WithHeader || m.namesNumbers(row):
		return true, ""
	case !slices.ContainsFunc(m.rows[row].cells, isData):
		return true, "was taken for a header: --no-header sorts it with the rows"
	case wantsName:
		return true, "" // so that the error lists what is there
	default:
		return false, "was taken for data: --header keeps it on top"
	}
}

var withDecimalComma = regexp.MustCompile(`^[-+]?\d+(,\d+)?\s*$`)

// isOneColumnWithCommas reports whether the rows from one on may be numbers with decimal
// commas, below a header that has been taken for a title.
func (m *sample) isOneColumnWithCommas(head []byte, row int) bool {
	return m.Delimiter == ',' && m.width == 2 &&
		!slices.ContainsFunc(m.rows[row:], func(r sampleRow) bool { return !withDecimalComma.Match(head[r.start:r.end]) })
}

// addTitles moves up the titles of a later input, with the note that says so.
func (h *heading) addTitles(later heading) {
	if len(bytes.TrimSpace(later.titles)) > 0 {
		h.titles, h.notes = append(h.titles, later.titles...), append(h.notes, later.notes...)
	}
}

// checkSame refuses the heading of a later input that is not like the first.
func (h *heading) checkSame(later heading) error {
	switch {
	case later.Syntax != h.Syntax:
		return errors.New("its delimiter or its line ends differ from those of the first input")
	case !slices.Equal(later.names, h.names) && h.names == nil:
		return errors.New("it has a header, and the first input has none: --header or --no-header settles that")
	case !slices.Equal(later.names, h.names):
		return fmt.Errorf("its header is not that of the first input, which has %s", list(h.names))
	default:
		return nil
	}
}
