package table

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

	Natural, NoCase      bool // for text
	DayFirst, MonthFirst bool // for times

	reversed bool // Descending is the opposite of what the user wrote
}

// A Kind says how the cells of a column compare. With the zero Kind, they decide.
type Kind string

// The kinds, by their names on the command line.
const (
	AsText   Kind = "text"
	AsNumber Kind = "number"
	AsTime   Kind = "time"
)

// ParseKey reads a column, with a direction and a type after colons. Any other colon is
// part of the name.
func ParseKey(text string) (Key, error) {
	key := Key{Column: text}
	for key.Column != "" {
		colon := strings.LastIndexByte(key.Column, ':')
		if colon < 0 {
			return key, nil
		}
		kind := key.Kind
		switch suffix := key.Column[colon+1:]; suffix {
		case "asc":
		case "desc":
			key.Descending = true
		case "text", "number", "time":
			kind = Kind(suffix)
		case "natural":
			kind, key.Natural = AsText, true
		case "nocase":
			kind, key.NoCase = AsText, true
		case "dmy":
			kind, key.DayFirst = AsTime, true
		case "mdy":
			kind, key.MonthFirst = AsTime, true
		default:
			return key, nil
		}
		if key.Kind != "" && key.Kind != kind || key.DayFirst && key.MonthFirst {
			return key, errors.New("a column has one type")
		}
		key.Column, key.Kind = key.Column[:colon], kind
	}
	return key, errors.New("want the name of a column, or its number")
}

// Field returns the bytes that a key names in a raw record of some size.
func (k Key) Field(record int) (offset, width int, err error) {
	before, after, _ := strings.Cut(k.Column, "+")
	start, errStart := strconv.ParseUint(before, 10, 31)
	length, errLength := strconv.ParseUint(after, 10, 31)
	switch {
	case errStart != nil || errLength != nil || length == 0:
		return 0, 0, fmt.Errorf("with --record, --by takes OFFSET+WIDTH in bytes, such as 0+10, and not %s", stream.Quote(k.Column))
	case k.Kind != "":
		return 0, 0, errors.New("the fields of a record compare by their bytes: leave out the type after " + k.Column)
	case start+length > uint64(record):
		return 0, 0, fmt.Errorf("--by %s goes past the end of a record of %d bytes; offsets count from 0", k.Column, record)
	default:
		return int(start), int(length), nil
	}
}

// HasSpellings reports whether cells that are written differently may have one value.
func (k Key) HasSpellings() bool { return k.Kind != AsText || k.Natural }

// describe returns a key in words, with what its cells were taken for.
func (k Key) describe(as string) string {
	if k.Descending {
		as += ", descending"
	}
	return fmt.Sprintf("%s (%s)", stream.Quote(k.Column), as)
}

// flag returns the flag for the key with another type, as a shell takes it.
func (k Key) flag(typ string) string {
	value := k.Column
	if k.Descending != k.reversed {
		value += ":desc"
	}
	value += ":" + typ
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
