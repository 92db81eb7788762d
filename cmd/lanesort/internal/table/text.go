package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/jsonfield"
	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// A text is an input whose rows are lines, cells or JSON.
type text struct {
	*sheet.Sheet
	table   *Table
	columns []int // of each key, unless the rows are JSON
}

func (t *Table) openText(in *stream.Input, number int) (*text, error) {
	s, err := t.sheets.Open(in, number)
	if err != nil {
		return nil, err
	}
	source := &text{Sheet: s, table: t, columns: make([]int, len(t.keys))}
	for i, key := range t.keys {
		if !s.IsJSON && s.Width > 0 { // any column will do for rows that are all blank
			if source.columns[i], err = s.Column(key.Column); err != nil {
				return nil, in.Explain(err)
			}
		}
	}
	if s != t.sheets.First {
		return source, nil
	}
	t.encoding, t.countHeader = in.Encoding, source.countHeader()
	t.Merge(Survey{Layout: Layout{s.Delimiter, s.Width, s.IsJSON}})
	if t.survey.Readings == nil && len(t.keys) > 0 && s.Width > 0 {
		err = source.guess()
	}
	return source, err
}

// guess reads the columns as the first rows suggest.
func (s *text) guess() error {
	head, err := s.Head()
	if err != nil {
		return err
	}
	// Any other error comes again when those rows are parsed.
	found, _, _ := s.parseCells(head, s.table.newRows(), s.table.firstReadings())
	t := s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isSure = s.Delimiter != '\t' || s.SpansLines
	for i, key := range t.keys {
		reading, _ := t.judge(i, &found.Columns[i]).verdict()
		t.survey.Readings = append(t.survey.Readings, reading)
		// One word rules out numbers and times for good.
		t.isSure = t.isSure && reading.Kind == AsText && (key.Kind == AsText || found.Columns[i].has(cell.Word))
	}
	return nil
}

func (s *text) parse(c *stream.Chunk, rows *runs.Rows) (err error) {
	var asides []byte
	if len(s.columns) == 0 {
		asides, err = s.parseLines(c, rows)
	} else {
		var found Survey
		found, asides, err = s.parseCells(c, rows, s.table.readings())
		if c.IsLast && c.Input == 0 && s.EOL == '\r' && bytes.HasSuffix(c.Data, []byte("\n")) {
			found.Ending = "\n"
			if bytes.HasSuffix(c.Data, []byte("\r\n")) {
				found.Ending = "\r\n"
			}
		}
		s.table.Merge(found)
	}
	if err != nil {
		return err
	}
	return s.table.setAside(c.Origin, asides)
}

// parseLines makes each line its own key, and returns any footer.
func (s *text) parseLines(c *stream.Chunk, rows *runs.Rows) (footer []byte, err error) {
	rest, footer, err := s.CutFooter(c)
	rows.Grow(c.Lines+1, len(c.Data))
	for len(rest) > 0 {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		rows.Text = runs.AppendShort(rows.Text, rest[:end])
		rows.Add(nil)
		rest = rest[min(end+1, len(rest)):]
	}
	return footer, err
}

// A parser turns the cells of one chunk into rows.
type parser struct {
	*text
	scanner *sheet.Scanner
	keyers  []keyer
	cells   []keyCell // of the row
	found   Survey
	body    []byte
}

// A keyCell is the cell of a key's column.
type keyCell struct {
	text    []byte
	written []byte // with its quotes; nil if the row lacks it
}

func (s *text) parseCells(c *stream.Chunk, rows *runs.Rows, readings []Reading) (found Survey, asides []byte, err error) {
	p := &parser{text: s, scanner: s.Scan(c, s.columns), cells: make([]keyCell, len(readings))}
	for i, reading := range readings {
		p.keyers = append(p.keyers, keyer{Key: s.table.keys[i], reading: reading, reader: cell.Reader{Style: reading.Style}})
	}
	rows.Grow(c.Lines+1, len(c.Data))
	count := 0
	for err == nil && p.scanner.Next() {
		if err = p.findCells(); err == nil {
			p.addRow(rows)
			count++
		}
	}
	for i := range p.keyers {
		p.found.Columns = append(p.found.Columns, p.keyers[i].census)
		p.found.IsPresent = append(p.found.IsPresent, p.keyers[i].absences < count)
	}
	return p.found, p.scanner.Asides, cmp.Or(err, p.scanner.Err)
}

func (p *parser) findCells() error {
	sc := p.scanner
	if p.IsJSON {
		return p.findFields()
	}
	row, cells := sc.Row, sc.Cells
	for i, column := range p.columns {
		if c := &p.cells[i]; column < len(cells) {
			c.written = cells[column].Written(row)
			c.text = cells[column].Unquote(c.written)
		} else if far, exists := sc.FarCell(column); exists {
			*c = keyCell{far.In(row), far.Written(row)}
		} else {
			*c = keyCell{}
		}
	}
	return nil
}

func (p *parser) findFields() error {
	for i := range p.keyers {
		path := p.keyers[i].Column
		field, isJSON := jsonfield.Find(p.scanner.Row, path)
		switch {
		case !isJSON:
			return p.scanner.Fail(errors.New("is not JSON: want one whole value on each line"))
		case len(field) > 0 && (field[0] == '{' || field[0] == '['):
			return p.scanner.Fail(fmt.Errorf("has an object or an array as %s: name a field inside it", stream.Quote(path)))
		}
		p.cells[i] = keyCell{jsonfield.Text(field), field}
	}
	return nil
}

func (p *parser) addRow(rows *runs.Rows) {
	sc, missing := p.scanner, p.table.sheets.Missing
	key, lacksKey := rows.Text, false
	for i := range p.keyers {
		k, start := &p.keyers[i], len(key)
		var isMissing bool
		key, isMissing = k.appendKey(key, p.cells[i].text, &sc.Origin, sc.Line)
		switch {
		case isMissing && missing == sheet.AsNaN && !k.Descending:
			key = append(key, keybytes.NullFirst)
		case isMissing:
			key = append(key, keybytes.NullLast)
		case k.Descending:
			keybytes.Invert(key[start:])
		}
		lacksKey = lacksKey || isMissing
		if p.cells[i].written == nil {
			k.absences++
		}
	}
	if lacksKey {
		p.found.Keyless.Add(&sc.Origin, sc.Line, bytes.TrimRight(sc.Row, "\r\n"))
		if missing == sheet.Skip {
			return
		}
	}
	for i := 0; i < len(p.keyers) && p.table.order.Unique; i++ { // so that no guess drops a row
		key = keybytes.AppendText(key, p.keyers[i].spelling)
	}
	if rows.Text = key; p.table.order.Counts {
		p.body = p.appendCells(p.body[:0], p.cells)
		rows.Add(p.body)
	} else {
		rows.Add(p.WithLineEnd(sc.Row))
	}
}

// appendCells appends a row that has only the cells of the keys.
func (s *text) appendCells(row []byte, cells []keyCell) []byte {
	for i, c := range cells {
		if i > 0 {
			row = append(row, Layout{Delimiter: s.Delimiter}.separator())
		}
		row = append(row, c.written...)
	}
	return append(row, s.LineEnd...)
}

// countHeader returns the header of the counts, if the input has one.
func (s *text) countHeader() []byte {
	start := append([]byte("count"), Layout{Delimiter: s.Delimiter}.separator())
	switch {
	case !s.HasHeader():
		return nil
	case len(s.columns) == 0:
		return slices.Concat(start, s.Header)
	}
	names := make([]keyCell, len(s.columns))
	for i, column := range s.columns {
		names[i].written = s.WrittenName(column)
	}
	return s.appendCells(start, names)
}
