package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// firstFullRow returns the first row of a table that does not look like a title.
func (m *sample) firstFullRow() int {
	i := slices.IndexFunc(m.rows, func(r row) bool {
		if m.Delimiter == Blanks { // whose rows may have any width
			return !isComment(m.Syntax, m.width, m.text[r.start:r.end], r.width)
		}
		// A spreadsheet saves a title with empty cells after it.
		isPadded := r.filled == 1 && m.filled > 1 && !isValue(r.cells[0])
		return r.width >= m.filled && !isPadded && !strings.HasPrefix(r.cells[0], "# ")
	})
	if i > maxTitles {
		return 0
	}
	return max(i, 0)
}

// rowWithNames returns the header that has the names among some columns, or -1 if none
// does or all are numbers.
func (m *sample) rowWithNames(columns []string) int {
	names := namesAmong(columns, m.width)
	if len(names) == 0 || len(m.rows) == 0 {
		return -1
	}
	first := m.firstFullRow()
	for i := first; i >= 0; i-- {
		if m.rows[i].hasNames(names) {
			return i
		}
	}
	// A title may be as wide as the table. But a cell far down is data, whatever it says.
	const wideTitles = 5
	for i := first + 1; i < min(first+1+wideTitles, len(m.rows)-1); i++ {
		if m.rows[i].hasNames(names) && !slices.ContainsFunc(m.rows[i].cells, isValue) {
			return i
		}
	}
	return -1
}

// startsWithHeader compares each cell of a row with those below it. A word above values
// tells of a header, and a value above its like of data. It is sure if they tell of only one.
func (m *sample) startsWithHeader(first int) (isHeader, isSure bool) {
	cells, below := m.rows[first].cells, m.rows[first+1:]
	isData, isOdd, countsColumns := false, false, len(cells) > 1
	for column, text := range cells {
		own, usual := classOf(text), commonestClass(below, column)
		switch {
		case own == cell.NoValue && strings.TrimSpace(text) == "", own == cell.Word && usual&(cell.Word|cell.NoValue) != 0:
		case own == cell.Word:
			isHeader = true
		case usual == cell.Word:
			isOdd = isOdd || own != cell.NoValue
		case own == cell.Time && usual == cell.Amount, isYear(text) && !hasYears(below, column): // it may name a column
		default:
			isData = true
		}
		countsColumns = countsColumns && text == strconv.Itoa(column) // as pandas names them
	}
	return isHeader, isHeader != isData && (isHeader || !isOdd && !countsColumns)
}

// commonestClass returns what most cells of a column are, or cell.NoValue if all are that.
func commonestClass(rows []row, column int) cell.Traits {
	counts, commonest := map[cell.Traits]int{}, cell.NoValue
	for _, r := range rows {
		if column < len(r.cells) {
			counts[classOf(r.cells[column])]++
		}
	}
	delete(counts, cell.NoValue)
	for _, class := range []cell.Traits{cell.Word, cell.Amount, cell.Time} {
		if counts[class] > counts[commonest] {
			commonest = class
		}
	}
	return commonest
}

var year = regexp.MustCompile(`^\s*(19|20)\d\d\s*$`)

func isYear(text string) bool { return year.MatchString(text) }

// hasYears reports whether at least half the cells of a column are years.
func hasYears(rows []row, column int) bool {
	others := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return column < len(r.cells) && isYear(r.cells[column]) })
	return 2*len(others) <= len(rows)
}

// OtherShapes is the advice for text that was taken for numbers.
const OtherShapes = "sort a table with --by COLUMN, and any text with --lines"

var (
	controlCharacter = regexp.MustCompile(`[\x00-\x08\x0e-\x1f]`)
	digitFirst       = regexp.MustCompile(`^[^\pL#]*\pN`)
	joinedWords      = regexp.MustCompile(`\pL{2,}\s+\pL{2,}|\pL_\pL`)
)

// IsBinary reports whether text has a control character that no text would.
func IsBinary(text []byte) bool { return controlCharacter.Match(text) }

// IsCommentLine reports whether a line among numbers is a comment.
func IsCommentLine(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasPrefix(line, []byte("#")) && !cell.IsMissing(line) && !IsBinary(line)
}

// Trim returns a cell that may be a number without the spaces and the quotes around it.
func Trim(line []byte) []byte {
	line = bytes.TrimSpace(line)
	if last := len(line) - 1; last > 0 && line[0] == '"' && line[last] == '"' {
		return bytes.TrimSpace(line[1:last])
	}
	return line
}

// titlesOfNumbers returns where the lines above the first number end. Since those are
// dropped, it refuses one that may be a number with words around it.
func (s *Sheet) titlesOfNumbers(m *sample, place func(row) stream.Place) (end int, err error) {
	header, titles := s.reader.Header, 0
	afterEmptyRow := false // a spreadsheet's is "", which is a missing value unless a title follows
	for _, r := range m.rows {
		line := []byte(r.cells[0])
		text := Trim(line)
		switch {
		case IsCommentLine(line) && !afterEmptyRow:
		case header == WithHeader && titles == 0, header == GuessHeader && isTitle(text) && len(line) <= s.MaxRow && !IsCommentLine(line):
			if header == GuessHeader && hasOneAmount(string(text)) {
				return 0, place(r).Fail(errors.New("may be a title or a number: give --header or --header-rows N for titles; " + OtherShapes))
			}
			titles, afterEmptyRow = titles+1, false
		case len(text) == 0:
			afterEmptyRow = true
			continue
		default:
			return end, nil
		}
		if end = r.end; titles > maxTitles {
			return 0, place(m.rows[0]).Fail(fmt.Errorf("is not a number, nor are the next %d lines: %s", maxTitles, OtherShapes))
		}
	}
	return end, nil
}

// isTitle reports whether a line is no number, nor one gone wrong, as 1,5 or 0x1F is.
func isTitle(text []byte) bool {
	if _, isNumber := decimal.Split(text); isNumber || classOf(string(text)) == cell.NoValue || IsBinary(text) {
		return false
	}
	return !digitFirst.Match(text) || joinedWords.Match(text)
}

// hasOneAmount reports whether a text is an amount, or just one word of it is.
func hasOneAmount(text string) bool {
	if classOf(text) == cell.Amount {
		return true
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t\u00a0=~≈<>", c) })
	return len(slices.DeleteFunc(words, func(word string) bool { return classOf(strings.TrimRight(word, ",;")) != cell.Amount })) == 1
}
