package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// maxTitles is the most lines that are taken to stand above the data.
const maxTitles = 100

// rule is the line of dashes that Markdown and databases put below a header. Two dashes
// may be a missing value.
var rule = regexp.MustCompile(`^[ \t|,+:]*---[ \t|,+:-]*(\r?\n|\r)`)

// A heading is what stands above the data.
type heading struct {
	Above  []byte // the titles
	Header []byte // the row that names the columns, and any rows of headings below it

	nameRow   row    // has no cells if there is no header
	subheader string // the rows below it
}

// HasHeader reports whether a row names the columns.
func (h *heading) HasHeader() bool { return h.nameRow.cells != nil }

// WrittenName returns the name of a column with any quotes, or nil if it has none.
func (h *heading) WrittenName(column int) []byte {
	for c := range h.nameRow.allCells {
		if column == 0 {
			return c.Written(h.nameRow.text)
		}
		column--
	}
	return nil
}

// readHeading parts the first rows into titles, a header and data, and consumes the former two.
func (s *Sheet) readHeading(m *sample, origin stream.Origin) (err error) {
	place := func(r row) stream.Place {
		return origin.At(m.CountLines(m.text[:r.start]), bytes.TrimRight(m.text[r.start:r.end], "\r\n"))
	}
	var header row // where it would be, if it has no cells
	end, r := 0, s.reader
	switch given := max(r.HeaderRows, r.linesHeader()); {
	case len(m.all) == 0:
	case given > len(m.all) && len(m.text) >= stream.HeadBytes/2:
		return place(m.all[0]).Fail(fmt.Errorf("starts a heading of %d rows, which is too long", given))
	case given > 0:
		header, end = s.givenHeading(m, m.all[:min(given, len(m.all))])
	case r.Shape == Numbers:
		end, err = s.titlesOfNumbers(m, place)
		header.start = end
	case r.Shape == Table && !s.IsJSON && len(m.rows) > 0:
		header, err = s.findHeader(m, place)
		if end = header.end; header.cells != nil {
			end += len(rule.Find(m.text[end:]))
		}
	}
	if err != nil {
		return err
	}
	var titles []stream.Place
	for _, title := range m.rows {
		if title.start < header.start && (r.Shape != Numbers || len(Trim([]byte(title.cells[0]))) > 0) {
			titles = append(titles, place(title))
		}
	}
	if len(titles) > 0 {
		r.Titles = append(r.Titles, titles)
	}
	s.Above, s.Header = bytes.Clone(m.text[:header.start]), s.WithLineEnd(bytes.Clone(m.text[header.start:end]))
	if header.cells != nil {
		s.nameRow, s.Width = header.own(), header.width
		s.subheader = string(bytes.TrimSpace(m.text[header.end:end]))
	}
	s.firstLine = origin.Line + int64(m.CountLines(m.text[:end]))
	s.Skip(end)
	return nil
}

// linesHeader returns the rows that --header stands for where there are no titles.
func (r *Reader) linesHeader() int {
	if r.Shape == Lines && r.Header == WithHeader {
		return 1
	}
	return 0
}

// givenHeading returns the header among the rows of a heading, and where they end.
func (s *Sheet) givenHeading(m *sample, rows []row) (header row, end int) {
	end = rows[len(rows)-1].end
	if s.reader.Shape == Lines {
		return rows[0], end
	}
	names := namesAmong(s.reader.Columns, m.width)
	i := slices.IndexFunc(rows, func(r row) bool { return len(names) > 0 && r.hasNames(names) })
	if i < 0 {
		i = slices.IndexFunc(rows, func(r row) bool { return r.width >= m.width && !r.isBlank() })
	}
	if s.reader.Shape == Numbers || s.IsJSON || i < 0 {
		return row{start: end, end: end}, end
	}
	return rows[i], end
}

// findHeader returns the header of a table, or an empty row below its titles if it has none.
func (s *Sheet) findHeader(m *sample, place func(row) stream.Place) (header row, err error) {
	r, first := s.reader, m.firstFullRow()
	if r.Header != NoHeader {
		if named := m.rowWithNames(r.Columns); named >= 0 {
			return m.rows[named], nil
		}
		isHeader, isSure := m.startsWithHeader(first)
		isLater := r.First != nil && r.First.Width > 0
		switch {
		case r.Header == WithHeader, isSure && isHeader, !isSure && isLater && r.First.HasHeader():
			return m.rows[first], nil
		case slices.ContainsFunc(r.Columns, func(name string) bool { return strings.Trim(name, "0123456789") != "" }):
			return m.rows[first], nil // so that the error lists what is there
		case !isSure && !isLater:
			return row{}, place(m.rows[first]).Fail(errors.New("may be a header or a row: give --header or --no-header"))
		}
	}
	for _, above := range m.rows[:first] {
		switch {
		case isComment(m.Syntax, m.width, m.text[above.start:above.end], above.width):
			header.start, header.end = above.end, above.end
		case r.Header == NoHeader:
			return header, nil
		default:
			return row{}, place(above).Fail(errors.New(
				"may be a title or a short row: give --header-rows N or --no-header, or --decimal-comma if 1,5 is one cell"))
		}
	}
	return header, nil
}

// join takes in the heading of a later input, or refuses one that is not like this.
func (s *Sheet) join(later *Sheet) error {
	switch {
	case s.reader.Shape == Numbers:
		return nil
	case later.EOL != s.EOL || later.Delimiter != s.Delimiter:
		return errors.New("its delimiter or its line ends differ from those of the first input")
	case !s.HasHeader() && later.HasHeader():
		return errors.New("it has a header, and the first input has none: --header or --no-header settles that")
	case !later.HasHeader() && s.HasHeader(), s.HasHeader() && s.joinedNames(later.nameRow) != s.joinedNames(s.nameRow), later.subheader != s.subheader:
		return fmt.Errorf("its header is not that of the first input, which has %s", list(s.nameRow.names))
	case len(bytes.TrimSpace(later.Above)) > 0:
		s.Above = append(s.Above, later.Above...)
	}
	return nil
}

// joinedNames returns a text that is the same for headers that name the same columns.
func (s *Sheet) joinedNames(header row) string {
	var joined []byte
	for name := range header.names {
		if s.reader.Shape == Table {
			name = strings.TrimSpace(name)
		}
		joined = keybytes.AppendText(joined, name)
	}
	return raw.String(joined)
}

// TitleNotes say what was done with the titles of each input.
func (r *Reader) TitleNotes(done string) (notes []string) {
	for _, titles := range r.Titles {
		first, last := titles[0], titles[len(titles)-1]
		note := fmt.Sprintf("%s: %s line %d, %s, as a title", first.Name, done, first.Line, stream.Quote(first.Text))
		if len(titles) > 1 {
			note = fmt.Sprintf("%s: %s %d lines above the data, from %s to %s", first.Name, done, len(titles), stream.Quote(first.Text), stream.Quote(last.Text))
		}
		notes = append(notes, note)
	}
	return notes
}
