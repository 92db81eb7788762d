package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Scanner steps through the rows of a chunk of a table.
type Scanner struct {
	Row    []byte
	Cells  []Cell // the first of the row; FarCell has the others
	Origin stream.Origin
	Line   int // of the row, below the origin
	// Asides are the rows so far that are not data: blank ones, comments and the footer.
	Asides []byte
	Err    error

	sheet        *Sheet
	rest, footer []byte
	lines        int // of the row
	wanted       []int
	far          farRow
	addFar       farCells
}

// A farRow is what is known of the cells of a row that are not listed.
type farRow struct {
	count  int
	filled int // the number of columns up to the last that is not blank, or 0
	lines  int // that quotes have joined
	wanted map[int]Cell
}

// Scan returns a scanner that stands before the first row of a chunk. Only the wanted
// columns can be had from FarCell.
func (s *Sheet) Scan(c *stream.Chunk, wanted []int) *Scanner {
	sc := &Scanner{sheet: s, Origin: c.Origin, wanted: wanted}
	sc.addFar = sc.noteFarCells
	sc.rest, sc.footer, sc.Err = s.CutFooter(c)
	return sc
}

// Next moves to the next row of data, and reports whether there is one.
func (sc *Scanner) Next() bool {
	for s := sc.sheet; len(sc.rest) > 0; {
		sc.Line += sc.lines
		err := sc.split()
		switch {
		case err != nil:
		case sc.isAside():
			sc.Asides = append(sc.Asides, s.WithLineEnd(sc.Row)...)
			continue
		case sc.width() > s.Width && s.Delimiter != Blanks:
			err = sc.checkSurplus()
		case sc.lines > 1 && s.Delimiter == '\t':
			err = sc.checkStrayQuotes()
		}
		if err != nil {
			sc.Err = sc.Fail(err)
		}
		return err == nil
	}
	sc.Asides = append(sc.Asides, sc.footer...)
	return false
}

func (sc *Scanner) split() error {
	s := sc.sheet
	if sc.far.count > 0 {
		sc.far = farRow{}
	}
	cells, length, err := split(s.Syntax, s.Width, sc.rest, sc.Cells[:0], sc.addFar)
	if err != nil {
		sc.far = farRow{}
		cells, length, _ = split(stream.Syntax{EOL: s.EOL}, 0, sc.rest, sc.Cells[:0], ignoreCells)
	}
	sc.Cells, sc.Row, sc.rest, sc.lines = cells, sc.rest[:length], sc.rest[length:], 1+sc.far.lines
	// A comment need not be a proper row, so long as it cannot have hidden a line end.
	if err != nil && isComment(s.Syntax, s.Width, sc.Row, 1) && (!s.SpansLines || !hasOddQuotes(sc.Row)) {
		return nil
	}
	for _, c := range sc.Cells {
		if c.quoted {
			sc.lines += s.CountLines(sc.Row[c.from:c.to])
		}
	}
	return err
}

func (sc *Scanner) noteFarCells(cells []Cell) {
	far, first := &sc.far, maxCells+sc.far.count
	far.count += len(cells)
	for i, c := range cells {
		text := sc.rest[c.from:c.to]
		if len(bytes.TrimSpace(text)) > 0 {
			far.filled = first + i + 1
		}
		if c.quoted {
			far.lines += sc.sheet.CountLines(text)
		}
	}
	for _, column := range sc.wanted {
		if first <= column && column < first+len(cells) {
			if far.wanted == nil {
				far.wanted = map[int]Cell{}
			}
			far.wanted[column] = cells[column-first]
		}
	}
}

// FarCell returns a wanted cell that is not among the Cells, if the row has it.
func (sc *Scanner) FarCell(column int) (c Cell, exists bool) {
	c, exists = sc.far.wanted[column]
	return c, exists
}

func (sc *Scanner) width() int { return len(sc.Cells) + sc.far.count }

// isAside reports whether the row is blank or a comment. With one column, those are data.
func (sc *Scanner) isAside() bool {
	s := sc.sheet
	if first := sc.Row[0]; s.Width == 1 && !s.IsJSON || startsWithData(first, s.Delimiter) {
		return false
	}
	return isComment(s.Syntax, s.Width, sc.Row, sc.width()) || sc.isBlankFrom(0)
}

// startsWithData spares most rows the other tests: a comment or a blank cell starts otherwise.
func startsWithData(first, delimiter byte) bool {
	return first > '#' && first < utf8.RuneSelf && first != '`' && first != delimiter
}

// isComment reports whether a row starts with #, or is the fence of a table pasted from
// Markdown, and lacks the table's width. Where blanks part the cells, a sentence may have
// that width by chance.
func isComment(s stream.Syntax, width int, row []byte, cells int) bool {
	row = bytes.TrimLeft(row, " ")
	isMarked := bytes.HasPrefix(row, []byte("#")) || bytes.HasPrefix(row, []byte("```"))
	return isMarked && (cells != width || s.Delimiter == Blanks && bytes.HasPrefix(row, []byte("# ")))
}

func (sc *Scanner) isBlankFrom(column int) bool {
	for _, c := range sc.Cells[min(column, len(sc.Cells)):] {
		if len(bytes.TrimSpace(sc.Row[c.from:c.to])) > 0 {
			return false
		}
	}
	return sc.far.filled <= column
}

// checkSurplus refuses a row with text past the last column, since its keys may have moved.
func (sc *Scanner) checkSurplus() error {
	if sc.isBlankFrom(sc.sheet.Width) {
		return nil
	}
	return fmt.Errorf("has %d cells, but the table has %d columns: put quotes around a cell that holds %q, or give another --delimiter",
		sc.width(), sc.sheet.Width, sc.sheet.Delimiter)
}

// checkStrayQuotes refuses a row of a TSV whose first and last lines could each be a row.
func (sc *Scanner) checkStrayQuotes() error {
	s := sc.sheet
	lines := bytes.Split(bytes.TrimRight(sc.Row, "\r\n"), []byte{s.EOL})
	isFull := func(line []byte) bool { return bytes.Count(line, []byte{s.Delimiter})+1 == s.Width }
	if s.Width > 1 && isFull(lines[0]) && isFull(lines[len(lines)-1]) {
		return errors.New("has a quote that may be text, or may join it to the next lines as quotes do elsewhere in the file")
	}
	return nil
}

// Fail returns an error at the first line of the row, whose cause completes a sentence about it.
func (sc *Scanner) Fail(cause error) error {
	line, _, _ := bytes.Cut(stream.Clip(sc.Row), []byte{sc.sheet.EOL})
	return sc.Origin.At(sc.Line, bytes.TrimSuffix(line, []byte("\r"))).Fail(cause)
}
