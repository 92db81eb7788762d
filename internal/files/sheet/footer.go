package sheet

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// CutFooter parts a chunk into rows and the footer, which only the last one can have.
func (s *Sheet) CutFooter(c *stream.Chunk) (rows, footer []byte, err error) {
	text, r := s.withoutLastLF(c), s.reader
	if !c.IsLast || s.Tail == 0 {
		return text, nil, nil
	}
	// These rows are the same however the input was cut.
	edge := max(len(c.Data)-s.Tail, 0)
	start := s.LastRowEnd(text[:min(edge, len(text))], false)
	tail := slices.DeleteFunc(splitRows(s.Syntax, text[start:], math.MaxInt), func(r row) bool { return start+r.start < edge })
	for r.Shape != Lines && len(tail) > 0 && tail[len(tail)-1].isBlank() {
		tail = tail[:len(tail)-1]
	}
	place := func(i int) stream.Place {
		line := strings.TrimRight(string(text[start+tail[i].start:start+tail[i].end]), "\r\n")
		return c.At(s.CountLines(text[:start+tail[i].start]), []byte(line))
	}

	first := len(tail) - r.FooterRows
	switch seeming := s.footerAmong(tail); {
	case first < 0 && (edge > 0 || c.Line > s.firstLine):
		return nil, nil, fmt.Errorf("reading %s: its last %d rows are more than the %d KiB that a footer may have", c.Name, r.FooterRows, s.Tail>>10)
	case seeming >= 0 && !r.HasFooterRows:
		return nil, nil, place(seeming).Fail(fmt.Errorf(
			"may be a row of totals, or a note: --footer-rows %d keeps it last, and --footer-rows 0 sorts it with the others", len(tail)-seeming))
	case r.FooterRows == 0 || len(tail) == 0:
		return text, nil, nil
	case seeming >= 0:
		first = min(first, seeming) // the user may not have counted the notes below it
	}
	end := start + tail[max(first, 0)].start
	return text[:end], s.WithLineEnd(text[end:]), nil
}

var (
	totalLabel = regexp.MustCompile(`(?i)^[\s*(]*((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|overall)([^\pL\pN_.-]|$)`)
	lastTotal  = regexp.MustCompile(`(?i)^\s*(\S+\s+){0,2}totals?[\s:*]*$`) // as in US Total; more words are a sentence
	belowTotal = regexp.MustCompile(`(?i)^[\s*(]*(average|avg|mean|median|min|max|count|sources?|notes?)\s*(:|$)`)
	noteLabel  = regexp.MustCompile(`(?i)^[\s*]*(sources?|notes?)\s*:|^\(\d+ rows?\b`)
)

// footerAmong returns the first of a table's last rows that look like a total or like
// notes, or else -1.
func (s *Sheet) footerAmong(rows []row) int {
	first := -1
	for i := len(rows) - 1; i > 0 && s.Width > 1; i-- {
		switch r := rows[i]; {
		case r.isBlank(), isComment(s.Syntax, s.Width, []byte(r.cells[0]), r.width):
		case r.filled == 1:
			isApart := rows[i-1].isBlank() && strings.Contains(r.cells[0], " ") && classOf(r.cells[0]) == cell.Word
			if isApart || noteLabel.MatchString(r.cells[0]) {
				first = i
			}
		case r.isTotal(rows[:i]):
			return i
		case !slices.ContainsFunc(r.cells, belowTotal.MatchString):
			return first
		}
	}
	return first
}

// isTotal reports whether a row is labelled so. A label that rows above have too is that of a category.
func (r row) isTotal(above []row) bool {
	firstWord := slices.IndexFunc(r.cells, func(text string) bool { return classOf(text) == cell.Word })
	for column, text := range r.cells {
		recurs := func(other row) bool { return column < len(other.cells) && other.cells[column] == text }
		if (column == firstWord && totalLabel.MatchString(text) || lastTotal.MatchString(text)) && !slices.ContainsFunc(above, recurs) {
			return true
		}
	}
	return false
}
