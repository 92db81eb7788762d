// Package columns orders the rows of a table, whose keys may be of any length.
//
// A column is a list of fields, each a number or a text for every row. A round reads
// the next word of the rows that still tie, has package rows sort them by it, and goes
// on in the runs whose words are equal.
package columns

import (
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A Column is a view of one key for each row. The zero Column has no rows.
type Column struct {
	Rows       int
	Descending bool

	// Valid, if not nil, gives 0 for the rows that are null and 1 for the others.
	Valid     Words
	NullsLast bool

	fields []field // the most significant first
	wide   *wide   // if the fields are its halves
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

	// These come from its column.
	flip  uint64 // all ones if it descends
	valid Words

	putsNullsLast bool // whether its words are the validity of the fields after it
}

// OfWords returns a column that compares by each of some numbers in turn.
func OfWords(rows int, words ...Words) Column {
	c := Column{Rows: rows, fields: make([]field, len(words))}
	for i := range words {
		c.fields[i].words = words[i]
	}
	return c
}

// OfTexts returns a column that compares by bytes.
func OfTexts(rows int, texts Texts) Column {
	return Column{Rows: rows, fields: []field{{texts: texts}}}
}

// Then returns a column that breaks the ties of c by next.
func (c Column) Then(next Column) Column {
	c.fields = append(c.fields[:len(c.fields):len(c.fields)], next.fields...)
	return c
}

// appendFields appends the fields of c, in the opposite direction if reversed.
func (c *Column) appendFields(fields []field, reversed bool) []field {
	if c.Valid != nil {
		fields = append(fields, field{words: c.Valid, flip: allOnesIf(c.NullsLast), putsNullsLast: c.NullsLast})
	}
	for _, f := range c.fields {
		f.flip, f.valid = allOnesIf(c.Descending != reversed), c.Valid
		fields = append(fields, f)
	}
	return fields
}

func allOnesIf(condition bool) uint64 { return -Bit(condition) }

// Bit returns the word of a bool. It compiles without a branch.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
