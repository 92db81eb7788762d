package sheet

import (
	"fmt"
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

// names returns the cells of a row as a header, which NumPy starts with "# ".
func (r row) names() []string {
	names := slices.Clone(r.cells)
	if len(names) > 0 {
		names[0] = strings.TrimPrefix(names[0], "# ")
	}
	return names
}

func (r row) hasNames(wanted []string) bool {
	names := r.names()
	return !slices.ContainsFunc(wanted, func(name string) bool { return len(matches(names, name)) == 0 })
}

// matches returns where a name is: just so, or else but for spaces around it, or else in
// any letter case.
func matches(names []string, name string) (found []int) {
	for _, isSame := range []func(a, b string) bool{
		func(a, b string) bool { return a == b },
		func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) },
		func(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) },
	} {
		for i := range names {
			if isSame(names[i], name) {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// FindColumn returns the column, counted from 0, that has a number or a name. Names is nil
// if there is no header.
func FindColumn(wanted string, names []string, columns int) (int, error) {
	if column, ok := position(wanted, columns); ok {
		return column, nil
	}
	switch found := matches(names, wanted); {
	case names == nil:
		return 0, fmt.Errorf("there is no column %s: without a header, they are numbered from 1 to %d", stream.Quote(wanted), columns)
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
	if column, ok := position(wanted, s.MaxRow); ok && s.Delimiter == Blanks && len(matches(s.Names, wanted)) == 0 {
		return column, nil
	}
	return FindColumn(wanted, s.Names, s.Width)
}

func list(names []string) string {
	const most = 100 // more would not help
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, stream.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
