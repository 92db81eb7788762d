package sheet

import (
	"bytes"
	"strings"

	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A row is one of the few that a sheet is judged by. It is a view of the text that it is in.
type row struct {
	cells      []string // up to maxCells
	width      int      // the number of all cells
	filled     int      // that up to the last that is not blank
	start, end int

	text   []byte
	syntax stream.Syntax
}

// splitRows returns the rows of a text, up to a limit on those that are not blank. It leaves
// out any blank ones that follow so many rows.
func splitRows(s stream.Syntax, text []byte, limit int) (rows []row) {
	for at, filled := 0, 0; at < len(text) && filled < limit; {
		r, err := firstRow(s, text[at:])
		if err != nil { // a title need not be a proper row; if it is data, parsing will say so
			r, _ = firstRow(stream.Syntax{EOL: s.EOL}, text[at:])
		}
		r.start, r.end = at, at+len(r.text)
		if !r.isBlank() || len(rows) < limit {
			rows = append(rows, r)
		}
		at, filled = r.end, filled+raw.OneIf[int](!r.isBlank())
	}
	return rows
}

func firstRow(s stream.Syntax, text []byte) (row, error) {
	r := row{syntax: s}
	measure := func(first int, cells []Cell) {
		r.width += len(cells)
		for i, c := range cells {
			if len(bytes.TrimSpace(text[c.from:c.to])) > 0 {
				r.filled = max(r.filled, first+i+1)
			}
		}
	}
	cells, length, err := split(s, 0, text, nil, func(far []Cell) { measure(maxCells+r.width, far) })
	measure(0, cells)
	for _, c := range cells {
		r.cells = append(r.cells, raw.String(c.In(text)))
	}
	r.text = text[:length]
	return r, err
}

func (r row) isBlank() bool { return r.filled == 0 }

// own returns a row that is a view of a copy of its text.
func (r row) own() row {
	owned, _ := firstRow(r.syntax, bytes.Clone(r.text))
	return owned
}

// allCells yields every cell of a row, however many it has.
func (r row) allCells(yield func(Cell) bool) {
	goesOn := true
	yieldEach := func(cells []Cell) {
		for i := 0; i < len(cells) && goesOn; i++ {
			goesOn = yield(cells[i])
		}
	}
	listed, _, _ := split(r.syntax, 0, r.text, nil, ignoreCells)
	if yieldEach(listed); goesOn && r.width > maxCells {
		_, _, _ = split(r.syntax, 0, r.text, listed[:0], yieldEach)
	}
}

// names yields the cells of a row as a header, which NumPy starts with "# ".
func (r row) names(yield func(string) bool) {
	prefix := "# "
	for c := range r.allCells {
		if !yield(strings.TrimPrefix(raw.String(c.In(r.text)), prefix)) {
			return
		}
		prefix = ""
	}
}
