package extsort

import (
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
	"github.com/lanesort/lanesort/sortkernels"
)

// A Direction is that of one field of a key.
//
// A key is any number of fields, one after another. Keys compare by their first fields, then by
// their second, and so on. A field must have the same type and direction in all keys, but may
// be null in any.
type Direction int

// The directions.
const (
	Ascending Direction = iota
	Descending
)

// AppendNumber appends a field that has the order of [cmp.Compare]: NaNs come first and tie,
// and so do -0 and +0.
func AppendNumber[N sortkernels.Key](key []byte, n N, d Direction) []byte {
	return d.orient(keybytes.AppendWord(key, columns.WordOf(n)), len(key))
}

// AppendString appends a field that has the order of its bytes, which may be any.
func AppendString[S ~string | ~[]byte](key []byte, s S, d Direction) []byte {
	return d.orient(keybytes.AppendText(key, s), len(key))
}

// AppendNull appends a field that has no value. Ascending puts it before every value of that
// field, and Descending after, whichever direction those have.
func AppendNull(key []byte, d Direction) []byte {
	return d.orient(append(key, keybytes.NullFirst), len(key))
}

// orient gives the direction to the field that starts at some byte of a key, and ends it.
func (d Direction) orient(key []byte, start int) []byte {
	if d == Descending {
		keybytes.Invert(key[start:])
	}
	return key
}
