package orderby

import (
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
func NumbersOf[E any, K sortkernels.Key](items []E, key func(E) K) Column {
	return columnOf(columns.OfWords(order.TypeOf[K]().String()+" from a function", len(items), func(dst []uint64, rows []int) {
		for i, row := range rows {
			dst[i] = columns.WordOf(key(items[row]))
		}
	}))
}

// StringsOf is [Strings] of the key of each item, which is called as by [NumbersOf].
func StringsOf[E any, S ~string | ~[]byte](items []E, key func(E) S) Column {
	return columnOf(columns.OfTexts(len(items), func(dst []string, rows []int) {
		for i, row := range rows {
			dst[i] = raw.String(key(items[row]))
		}
	}))
}

// BoolsOf is [Bools] of the key of each item, which is called as by [NumbersOf].
func BoolsOf[E any](items []E, key func(E) bool) Column {
	return columnOf(columns.OfWords("bools", len(items), wordsBy(items, func(item E) uint64 { return raw.OneIf[uint64](key(item)) })))
}

// TimesOf is [Times] of the key of each item, which is called as by [NumbersOf].
func TimesOf[E any](items []E, key func(E) time.Time) Column {
	// A Time counts its seconds from the year 1. For the earliest, the count from 1970 wraps.
	yearOne := time.Time{}.Unix()
	seconds := wordsBy(items, func(item E) uint64 { return columns.WordOf(key(item).Unix() - yearOne) })
	nanoseconds := wordsBy(items, func(item E) uint64 { return uint64(key(item).Nanosecond()) })
	return columnOf(columns.OfWords("times", len(items), seconds, nanoseconds))
}

func wordsBy[E any](items []E, word func(E) uint64) columns.Words {
	return func(dst []uint64, rows []int) {
		for i, row := range rows {
			dst[i] = word(items[row])
		}
	}
}
