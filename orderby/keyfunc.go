package orderby

import (
	"encoding/binary"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// NumbersOf is [Numbers] of the key of each item. A sort calls key when it needs to:
// for some items never, for others several times, and with [sortkernels.Threads] from
// several goroutines. It may call it for a row that is null. So key should be cheap,
// and must always give the same for an item.
func NumbersOf[E any, K sortkernels.Key](items []E, key func(E) K) (c Column) {
	c.view().SetWords(raw.Untype(items), numberKey[E, K](key), 1)
	return c
}

// StringsOf is [Strings] of the key of each item, which is called as by [NumbersOf].
func StringsOf[E any, S ~string | ~[]byte](items []E, key func(E) S) (c Column) {
	c.view().SetTexts(raw.Untype(items), textKey[E, S](key))
	return c
}

// BoolsOf is [Bools] of the key of each item, which is called as by [NumbersOf].
func BoolsOf[E any](items []E, key func(E) bool) (c Column) {
	c.view().SetWords(raw.Untype(items), boolKey[E](key), 1)
	return c
}

// TimesOf is [Times] of the key of each item, which is called as by [NumbersOf].
func TimesOf[E any](items []E, key func(E) time.Time) (c Column) {
	c.view().SetWords(raw.Untype(items), timeKey[E](key), 2)
	return c
}

// Bytes16Of is [Bytes16] of the key of each item, which is called as by [NumbersOf].
func Bytes16Of[E any, A ~[16]byte](items []E, key func(E) A) (c Column) {
	c.view().SetWords(raw.Untype(items), bytes16Key[E, A](key), 2)
	return c
}

// These key functions are the sources of their columns.
type (
	numberKey[E any, K sortkernels.Key] func(E) K
	textKey[E any, S ~string | ~[]byte] func(E) S
	boolKey[E any]                      func(E) bool
	timeKey[E any]                      func(E) time.Time
	bytes16Key[E any, A ~[16]byte]      func(E) A
)

func (numberKey[E, K]) Kind() string  { return order.TypeOf[K]().String() + " from a function" }
func (boolKey[E]) Kind() string       { return "bools" }
func (timeKey[E]) Kind() string       { return "times" }
func (bytes16Key[E, A]) Kind() string { return columns.Bytes16Kind }

func (key numberKey[E, K]) Words(untyped raw.Untyped, _ int, dst []uint64, rows []int) {
	items, dst := raw.Retype[E](untyped), dst[:len(rows)]
	for i, row := range rows {
		dst[i] = columns.WordOf(key(items[row]))
	}
}

func (key textKey[E, S]) Texts(untyped raw.Untyped, dst []string, rows []int) {
	items, dst := raw.Retype[E](untyped), dst[:len(rows)]
	for i, row := range rows {
		dst[i] = raw.String(key(items[row]))
	}
}

func (key boolKey[E]) Words(untyped raw.Untyped, _ int, dst []uint64, rows []int) {
	items := raw.Retype[E](untyped)
	for i, row := range rows {
		dst[i] = raw.OneIf[uint64](key(items[row]))
	}
}

// A Time counts its seconds from the year 1. For the earliest, the count from 1970 wraps.
var yearOne = time.Time{}.Unix()

// Words gives the seconds, and then the nanoseconds.
func (key timeKey[E]) Words(untyped raw.Untyped, part int, dst []uint64, rows []int) {
	items := raw.Retype[E](untyped)
	for i, row := range rows {
		if t := key(items[row]); part == 0 {
			dst[i] = columns.WordOf(t.Unix() - yearOne)
		} else {
			dst[i] = uint64(t.Nanosecond())
		}
	}
}

func (key bytes16Key[E, A]) Words(untyped raw.Untyped, part int, dst []uint64, rows []int) {
	items := raw.Retype[E](untyped)
	for i, row := range rows {
		bytes := [16]byte(key(items[row]))
		dst[i] = binary.BigEndian.Uint64(bytes[8*part:])
	}
}
