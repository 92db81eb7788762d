package rowfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A text is an input whose cells are parted by a delimiter.
type text struct {
	*stream.Cutter
	table   *Table
	keyers  []keyer
	width   int
	lineEnd string // for a last row that has none
}

func (t *Table) openText(in *stream.Input, number int) (stream.Source[*Rows], error) {
	source := &text{Cutter: stream.NewCutter(in, number, t.opts.MaxRow), table: t}
	head, hasBOM, err := source.Head()
	if err != nil {
		return nil, err
	}
	// UTF-16, and the first bytes of most binary formats, have a 0.
	if firstLine, _, _ := bytes.Cut(head, []byte{source.EOL}); bytes.IndexByte(firstLine, 0) >= 0 {
		return nil, in.Explain(errors.New(stream.NotText))
	}
	if t.heading == nil {
		t.hasBOM, t.encoding = hasBOM, in.Encoding
	}
	m := t.sampleOf(source.EOL, head)
	source.Syntax, source.lineEnd = m.Syntax, m.lineEnd(head)
	if len(m.rows) == 0 {
		// Its rows are blank, so any column will do.
		source.keyers, source.width = make([]keyer, len(t.keys)), 1
		return source, nil
	}
	h, err := t.findHeading(m, head, source.Origin())
	if err != nil {
		return nil, err
	}
	length := len(h.titles) + len(h.header)
	h.titles, h.header = bytes.Clone(h.titles), source.withLineEnd(bytes.Clone(h.header))
	source.Skip(length)
	source.width = h.width
	if t.heading != nil {
		source.keyers = t.keyers
		t.heading.addTitles(h)
		return source, in.Explain(t.heading.checkSame(h))
	}
	t.heading = &h
	for _, key := range t.keys {
		column, err := key.find(h.names, h.width)
		if err != nil {
			return nil, in.Explain(err)
		}
		t.keyers = append(t.keyers, keyer{Key: key, column: column, decimalComma: t.opts.DecimalComma})
	}
	source.keyers = t.keyers
	return source, source.judge(head[length:])
}

// judge decides by the first rows which columns are keyed as text.
func (s *text) judge(rows []byte) error {
	// The last row may be cut short. Any other error comes again when it is parsed.
	found, _ := s.parse(&stream.Chunk{Data: rows, Origin: s.Origin()}, s.table.NewBatch())
	for i := range s.keyers {
		k, c := &s.keyers[i], &found.Columns[i]
		if err := c.refusal(k.Key, false); err != nil {
			return err
		}
		k.AsText = c.kind(k.Key) == AsText
	}
	return nil
}

func (s *text) withLineEnd(row []byte) []byte {
	if len(row) == 0 || row[len(row)-1] == s.EOL {
		return row
	}
	return slices.Concat(bytes.TrimSuffix(row, []byte("\r")), []byte(s.lineEnd))
}

// Parse is that of a [stream.Source].
func (s *text) Parse(c *stream.Chunk, rows *Rows) error {
	found, err := s.parse(c, rows)
	s.table.Merge(found)
	return err
}

func (s *text) parse(c *stream.Chunk, rows *Rows) (found TableSurvey, err error) {
	p := parser{text: s, keyers: slices.Clone(s.keyers), origin: c.Origin, rows: rows}
	rows.Keys.grow(c.Lines+1, 0)
	if rows.hasBodies {
		rows.Bodies.grow(c.Lines+1, len(c.Data))
	}
	for rest := c.Data; len(rest) > 0 && err == nil; {
		rest, err = p.addRow(rest)
	}
	for i := range p.keyers {
		found.Columns = append(found.Columns, p.keyers[i].Census)
	}
	found.Keyless = p.keyless
	return found, err
}

// A parser turns one chunk into rows.
type parser struct {
	*text
	keyers  []keyer
	origin  stream.Origin
	line    int // below the origin
	rows    *Rows
	cells   []cell
	keyless stream.Tally
}

// addRow takes the row that starts some text, and returns the rest.
func (p *parser) addRow(text []byte) (rest []byte, err error) {
	var length int
	if p.cells, length, err = split(p.Syntax, text, p.cells[:0]); err != nil {
		return nil, p.fail(text, err)
	}
	row := text[:length]
	if len(p.cells) > p.width {
		if err := p.checkSurplus(row); err != nil {
			return nil, p.fail(row, err)
		}
	}
	keys := &p.rows.Keys
	key, lacksKey, err := p.appendKeys(keys.Bytes, row)
	if err != nil {
		return nil, err
	}
	if lacksKey {
		p.keyless.Add(&p.origin, p.line, bytes.TrimRight(row, "\r\n"))
	}
	if !lacksKey || p.table.opts.Missing != decimal.Skip {
		keys.Bytes = key
		p.rows.add(p.withLineEnd(row))
	}
	p.line++
	for _, c := range p.cells {
		if c.quoted {
			p.line += p.CountLines(row[c.from:c.to])
		}
	}
	return text[length:], nil
}

func (p *parser) appendKeys(key, row []byte) (_ []byte, lacksKey bool, err error) {
	for i := range p.keyers {
		k, start := &p.keyers[i], len(key)
		var cell []byte
		if k.column < len(p.cells) {
			cell = p.cells[k.column].in(row)
		}
		var isMissing bool
		if key, isMissing, err = k.appendKey(key, cell, &p.origin, p.line); err != nil {
			return nil, false, p.origin.At(p.line, cell).Fail(err)
		}
		lacksKey = lacksKey || isMissing
		switch {
		case isMissing && p.table.opts.Missing == decimal.AsNaN && !k.Descending:
			key = append(key, firstTag)
		case isMissing:
			key = append(key, lastTag)
		case k.Descending:
			decimal.Invert(key[start:])
		}
	}
	return key, lacksKey, nil
}

// checkSurplus refuses a row with text past the last column, since its keys may have moved.
func (p *parser) checkSurplus(row []byte) error {
	for _, c := range p.cells[p.width:] {
		if len(bytes.TrimSpace(c.in(row))) > 0 {
			return fmt.Errorf("has %d cells, but the table has %d columns: put quotes around a cell that holds %q, or give another --delimiter",
				len(p.cells), p.width, p.Delimiter)
		}
	}
	return nil
}

// fail returns an error at the line that starts some text.
func (p *parser) fail(text []byte, cause error) error {
	line, _, _ := bytes.Cut(text, []byte{p.EOL})
	return p.origin.At(p.line, bytes.TrimSuffix(line, []byte("\r"))).Fail(cause)
}
