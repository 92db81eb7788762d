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
	switch total := s.totalAmong(tail); {
	case first < 0 && (edge > 0 || c.Line > s.firstLine):
		return nil, nil, fmt.Errorf("reading %s: its last %d rows are more than the %d KiB that a footer may have", c.Name, r.FooterRows, s.Tail>>10)
	case total >= 0 && !r.HasFooterRows:
		return nil, nil, place(total).Fail(fmt.Errorf(
			"may be a row of totals: --footer-rows %d keeps it last, and --footer-rows 0 sorts it with the others", len(tail)-total))
	case r.FooterRows == 0 || len(tail) == 0:
		return text, nil, nil
	case total >= 0:
		first = min(first, total) // the user may not have counted the notes below it
	}
	end := start + tail[max(first, 0)].start
	return text[:end], s.WithLineEnd(text[end:]), nil
}

var totalLabel = regexp.MustCompile(`(?i)^[\s*(]*((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|overall)([^\pL\pN_.-]|$)`)

// totalAmong returns the last proper row of a table if it is labelled as a total, or else -1.
// A label that other rows have too is that of a category.
func (s *Sheet) totalAmong(rows []row) int {
	for i, r := range slices.Backward(rows) {
		if r.filled() < 2 || strings.HasPrefix(r.cells[0], "#") && len(r.cells) != s.Width {
			continue
		}
		label := slices.IndexFunc(r.cells, func(text string) bool { return classOf(text) == cell.Word })
		recurs := func(other row) bool { return label < len(other.cells) && other.cells[label] == r.cells[label] }
		if i > 0 && label >= 0 && totalLabel.MatchString(r.cells[label]) && !slices.ContainsFunc(rows[:i], recurs) {
			return i
		}
		break
	}
	return -1
}
