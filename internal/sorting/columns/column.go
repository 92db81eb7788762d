// Package columns orders the rows of a table, whose keys may be of any length.
//
// A column is a list of fields, each a number or a text for every row. A round reads
// the next word of the rows that still tie, has package rows sort them by it, and goes
// on in the runs whose words are equal.
package columns

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A Column is a view of one key for each row. The zero Column has no rows.
type Column struct {
	Rows       int
	Descending bool

	// Valid, if not nil, gives 0 for the rows that are null and 1 for the others.
	Valid Words
	Nulls Nulls

	kind   string  // columns of one kind have the same words or texts for equal keys
	fields []field // the most significant first
	wide   *wide   // if the fields are its halves
}

// Sealed hides the fields of a Column. An orderby.Column is one with other methods.
type Sealed struct{ column Column }

// Seal returns c with its fields hidden.
func (c Column) Seal() Sealed { return Sealed{c} }

// Open returns the column inside.
func (s *Sealed) Open() *Column { return &s.column }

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
	text := cmp.Or(c.kind, "nothing")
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
		if by[i].Rows != by[0].Rows {
			return 0, fmt.Errorf("column %d has %d rows, but column 0 has %d", i, by[i].Rows, by[0].Rows)
		}
	}
	return by[0].Rows, nil
}

// Words sets dst[i] to a number that compares and ties as the field of rows[i] does.
type Words func(dst []uint64, rows []int)

// Texts sets dst[i] to the field of rows[i].
type Texts func(dst []string, rows []int)

// A field has words or texts.
type field struct {
	words Words
	texts Texts
	keys  *engine.Keys // the numbers behind the words, if they lie in one slice

	hasFewRepeats bool // whether its texts are known not to suit a dictionary

	// These come from its column.
	flip  uint64 // all ones if it descends
	valid Words

	putsNullsLast bool // whether its words are the validity of the fields after it
}

// OfWords returns a column that compares by each of some numbers in turn.
func OfWords(kind string, rows int, words ...Words) Column {
	c := Column{Rows: rows, kind: kind, fields: make([]field, len(words))}
	for i := range words {
		c.fields[i].words = words[i]
	}
	return c
}

// OfTexts returns a column that compares by bytes.
func OfTexts(rows int, texts Texts) Column {
	return Column{Rows: rows, kind: "strings", fields: []field{{texts: texts}}}
}

// Then returns a column that breaks the ties of c by next.
func (c Column) Then(next Column) Column {
	c.fields = append(c.fields[:len(c.fields):len(c.fields)], next.fields...)
	return c
}

// appendFields appends the fields of c, in the opposite direction if reversed.
func (c *Column) appendFields(fields []field, reversed bool) []field {
	if c.Valid != nil {
		last := c.Nulls == NullsLast
		fields = append(fields, field{words: c.Valid, flip: allOnesIf(last), putsNullsLast: last})
	}
	for _, f := range c.fields {
		f.flip, f.valid = allOnesIf(c.Descending != reversed), c.Valid
		fields = append(fields, f)
	}
	return fields
}

func allOnesIf(condition bool) uint64 { return -raw.OneIf[uint64](condition) }
