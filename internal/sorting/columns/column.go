// Package columns orders the rows of a table, whose keys may be of any length.
//
// A column is a list of fields, each a number or a text for every row. A round reads
// the next word of the rows that still tie, has package rows sort them by it, and goes
// on in the runs whose words are equal.
package columns

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A Column is a view of one key for each row. The zero Column has no rows.
type Column struct {
	Rows  int
	items raw.Untyped
	// Its fields are some numbers, the most significant first, and then perhaps a text.
	words      WordSource
	texts      TextSource
	wordFields uint8

	Descending    bool
	hasFewRepeats bool // whether its texts are known not to suit a dictionary

	Nulls Nulls
	Valid Bools // if there are any, false for the rows that are null
}

// Sealed hides the fields of a Column. An orderby.Column is one with other methods.
type Sealed struct{ column Column }

// Seal returns c with its fields hidden.
func (c Column) Seal() Sealed { return Sealed{c} }

// Open returns the column inside.
func (s *Sealed) Open() *Column { return &s.column }

// OpenAll returns the columns inside a list, without a copy.
func OpenAll[S ~struct{ column Column }](list []S) []Column {
	return raw.Retype[Column](raw.Untype(list))
}

// Nulls says where a column would put its nulls, whether or not it has any.
type Nulls uint8

// The places for nulls.
const (
	NoNulls Nulls = iota
	NullsFirst
	NullsLast
)

// String describes all of c but its rows.
func (c Column) String() string {
	text := "nothing"
	if c.words != nil {
		text = c.words.Kind()
	} else if c.texts != nil {
		text = "strings"
	}
	if c.Descending {
		text += " descending"
	}
	return text + [...]string{NullsFirst: " nulls first", NullsLast: " nulls last"}[c.Nulls]
}

// CountRows returns the length of some columns, or why they have none in common.
func CountRows(by []Column) (int, error) {
	if len(by) == 0 {
		return 0, errors.New("no column to order by")
	}
	for i := range by {
		if rows, first := by[i].Rows, by[0].Rows; rows != first {
			return 0, fmt.Errorf("column %d has %d rows, but column 0 has %d", i, rows, first)
		}
	}
	return by[0].Rows, nil
}

// A field is one number or one text of a column's keys.
type field struct {
	wordSource WordSource
	textSource TextSource
	items      raw.Untyped
	part       int

	hasFewRepeats bool
	flip          uint64 // all ones if it descends
	valid         Bools
	putsNullsLast bool // whether its words are the validity of the fields after it
}

func (f *field) isNumber() bool { return f.wordSource != nil }

func (f *field) words(dst []uint64, rows []int) { f.wordSource.Words(f.items, f.part, dst, rows) }
func (f *field) texts(dst []string, rows []int) { f.textSource.Texts(f.items, dst, rows) }

// SetWords makes c a column of items that compares by each of some parts of a source in turn.
// Unlike a function that returns one, it copies no Column, which would cost a short sort a tenth.
func (c *Column) SetWords(items raw.Untyped, source WordSource, parts uint8) {
	c.Rows, c.items, c.words, c.wordFields = items.Len(), items, source, parts
}

// SetTexts is [Column.SetWords] for a text, which breaks the ties of any words.
func (c *Column) SetTexts(items raw.Untyped, source TextSource) {
	c.Rows, c.items, c.texts = items.Len(), items, source
}

// OfTexts returns a column that compares by bytes.
func OfTexts(rows int, texts Texts) Column { return Column{Rows: rows, texts: texts} }

// appendFields appends the fields of c, in the opposite direction if reversed.
func (c *Column) appendFields(fields []field, reversed bool) []field {
	if c.Valid.exist() {
		last := c.Nulls == NullsLast
		fields = append(fields, field{wordSource: c.Valid.source, items: c.Valid.items, flip: allOnesIf(last), putsNullsLast: last})
	}
	f := field{wordSource: c.words, items: c.items, hasFewRepeats: c.hasFewRepeats, flip: allOnesIf(c.Descending != reversed), valid: c.Valid}
	for ; f.part < int(c.wordFields); f.part++ {
		fields = append(fields, f)
	}
	if c.texts != nil {
		f.wordSource, f.textSource = nil, c.texts
		fields = append(fields, f)
	}
	return fields
}

func allOnesIf(condition bool) uint64 { return -raw.OneIf[uint64](condition) }
