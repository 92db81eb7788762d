package sheet

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// position returns the column, counted from 0, if text is the number of one of so many.
func position(text string, columns int) (int, bool) {
	number, err := strconv.Atoi(text)
	return number - 1, err == nil && 1 <= number && number <= columns
}

// namesAmong returns those of some wanted columns that are not the numbers of any.
func namesAmong(wanted []string, columns int) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(text string) bool {
		_, isNumber := position(text, columns)
		return isNumber
	})
}

func (r row) hasNames(wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return len(matches(r.names, name)) == 0 })
}

// matches returns the first two places where a name is: just so, or else but for spaces around it, or else in
// any letter case.
func matches(names iter.Seq[string], name string) (found []int) {
	for _, isSame := range []func(a, b string) bool{
		func(a, b string) bool { return a == b },
		func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) },
		func(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) },
	} {
		column := 0
		for other := range names {
			if isSame(other, name) && len(found) < 2 {
				found = append(found, column)
			}
			column++
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// FindColumn returns the column, counted from 0, that has a number or a name. Names is nil
// if there is no header.
func FindColumn(wanted string, names iter.Seq[string], columns int) (int, error) {
	if column, ok := position(wanted, columns); ok {
		return column, nil
	}
	if names == nil {
		return 0, fmt.Errorf("there is no column %s: without a header, they are numbered from 1 to %d", stream.Quote(wanted), columns)
	}
	switch found := matches(names, wanted); {
	case len(found) == 0:
		return 0, fmt.Errorf("there is no column %s: want a number from 1 to %d, or one of %s", stream.Quote(wanted), columns, list(names))
	case len(found) > 1:
		return 0, fmt.Errorf("several columns are named %s: give a number, such as --by %d for the first", stream.Quote(wanted), found[0]+1)
	default:
		return found[0], nil
	}
}

// Column is like [FindColumn]. Rows that blanks part may have any number of columns.
func (s *Sheet) Column(wanted string) (int, error) {
	var names iter.Seq[string]
	if s.HasHeader() {
		names = s.nameRow.names
	}
	if column, ok := position(wanted, s.MaxRow); ok && s.Delimiter == Blanks && (names == nil || len(matches(names, wanted)) == 0) {
		return column, nil
	}
	return FindColumn(wanted, names, s.Width)
}

func list(names iter.Seq[string]) string {
	const most = 100 // more would not help
	var quoted []string
	for name := range names {
		if len(quoted) == most {
			quoted = append(quoted, "...")
			break
		}
		quoted = append(quoted, stream.Quote(name))
	}
	return strings.Join(quoted, ", ")
}
