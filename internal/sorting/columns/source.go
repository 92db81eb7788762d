package columns

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A column keeps its items apart from the source that reads them. A source is then no more
// than a function or a byte, and to put that in an interface allocates nothing.

// A WordSource reads keys that are one or more numbers.
type WordSource interface {
	// Words sets dst[i] to a number that compares and ties as some part of the key of rows[i] does.
	Words(items raw.Untyped, part int, dst []uint64, rows []int)
	// Kind is equal for sources that have the same words for equal keys.
	Kind() string
}

// A TextSource reads keys that are texts.
type TextSource interface {
	// Texts sets dst[i] to the key of rows[i].
	Texts(items raw.Untyped, dst []string, rows []int)
}

// Texts is a [TextSource] that needs no items.
type Texts func(dst []string, rows []int)

// Texts implements [TextSource].
func (t Texts) Texts(_ raw.Untyped, dst []string, rows []int) { t(dst, rows) }

// boolWords reads a []bool.
type boolWords struct{}

func (boolWords) Kind() string { return "bools" }

func (boolWords) Words(items raw.Untyped, _ int, dst []uint64, rows []int) {
	keys := raw.Retype[bool](items)
	for i, row := range rows {
		dst[i] = raw.OneIf[uint64](keys[row])
	}
}

// bitWords reads a []byte as bits, from this one of the first byte on.
type bitWords uint8

func (bitWords) Kind() string { return "bools" }

func (first bitWords) Words(items raw.Untyped, _ int, dst []uint64, rows []int) {
	bitmap := raw.Retype[byte](items)
	for i, row := range rows {
		bit := uint(first) + uint(row)
		dst[i] = uint64(bitmap[bit/8] >> (bit % 8) & 1)
	}
}

// allValid is the validity of a column that has no nulls.
type allValid struct{ boolWords }

func (allValid) Words(_ raw.Untyped, _ int, dst []uint64, _ []int) {
	for i := range dst {
		dst[i] = 1
	}
}

// Bools are a bool for each row. The zero Bools are none.
type Bools struct {
	source WordSource
	items  raw.Untyped
}

// BoolsOf returns a view of flags.
func BoolsOf(flags []bool) Bools { return Bools{boolWords{}, raw.Untype(flags)} }

// BitsOf returns a view of a bitmap, from some bit on.
func BitsOf(bitmap []byte, offset int) Bools {
	return Bools{bitWords(offset % 8), raw.Untype(bitmap[offset/8:])}
}

// Column returns a column of some rows, in which false precedes true.
func (b Bools) Column(rows int) Column {
	return Column{Rows: rows, items: b.items, words: b.source, wordFields: 1}
}

func (b *Bools) exist() bool { return b.source != nil }

func (b *Bools) read(dst []uint64, rows []int) { b.source.Words(b.items, 0, dst, rows) }
