package rowfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Key is a column to sort by.
type Key struct {
	Column     string // a name, or a number from 1
	Descending bool
	Kind       Kind

	reversed bool // Descending is the opposite of what the user wrote
}

// A Kind says how the cells of a column compare. With the zero Kind, they decide.
type Kind string

// The kinds, by their names on the command line.
const (
	AsText   Kind = "text"
	AsNumber Kind = "number"
)

// ParseKey reads COLUMN[:desc][:text|:number]. Any other colon is part of the name.
func ParseKey(text string) (Key, error) {
	key := Key{Column: text}
	for {
		colon := strings.LastIndexByte(key.Column, ':')
		switch suffix := key.Column[colon+1:]; {
		case key.Column == "":
			return key, errors.New("want the name of a column, or its number")
		case colon < 0:
			return key, nil
		case suffix == "desc":
			key.Descending = true
		case suffix == "asc":
		case Kind(suffix) != AsText && Kind(suffix) != AsNumber:
			return key, nil
		case key.Kind != "" && key.Kind != Kind(suffix):
			return key, errors.New("a column is text or numbers, not both")
		default:
			key.Kind = Kind(suffix)
		}
		key.Column = key.Column[:colon]
	}
}

// position returns the column, counted from 0, if k is the number of one of so many.
func (k Key) position(columns int) (int, bool) {
	number, err := strconv.Atoi(k.Column)
	return number - 1, err == nil && 1 <= number && number <= columns
}

// find returns the column of k, counted from 0. Names is nil if there is no header.
func (k Key) find(names []string, columns int) (int, error) {
	if column, ok := k.position(columns); ok {
		return column, nil
	}
	column := indexOf(names, k.Column)
	switch {
	case names == nil:
		return 0, fmt.Errorf("there is no column %s: without a header, they are numbered from 1 to %d", stream.Quote(k.Column), columns)
	case column < 0:
		return 0, fmt.Errorf("there is no column %s: want a number from 1 to %d, or one of %s", stream.Quote(k.Column), columns, list(names))
	case slices.Contains(names[column+1:], names[column]):
		return 0, fmt.Errorf("several columns are named %s: give a number, such as --by %d for the first", stream.Quote(k.Column), column+1)
	default:
		return column, nil
	}
}

// indexOf returns where a name is, if need be in another letter case, or else -1.
func indexOf(names []string, name string) int {
	if exact := slices.Index(names, name); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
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

// describe returns a key in words, with what its cells were taken for.
func (k Key) describe(as string) string {
	if k.Descending {
		as += ", descending"
	}
	return fmt.Sprintf("%s (%s)", stream.Quote(k.Column), as)
}

// flag returns the flag for a key of another kind, as a shell takes it.
func (k Key) flag(kind Kind) string {
	value := k.Column
	if k.Descending != k.reversed {
		value += ":desc"
	}
	value += ":" + string(kind)
	if strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_:.-", r)
	}) {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return "--by " + value
}

// directed returns keys, each of them reversed if the whole order is.
func directed(keys []Key, descending bool) []Key {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].Descending, keys[i].reversed = keys[i].Descending != descending, descending
	}
	return keys
}
