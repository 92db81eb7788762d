package orderby

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/sortkernels"
)

// A Column is a key for each row, with its direction and its nulls. It is a view of
// the caller's data, which must not change during a call that is given the column.
// The zero Column has no rows.
type Column columns.Sealed

func columnOf(view columns.Column) Column { return Column(view.Seal()) }

func (c *Column) view() *columns.Column { return (*columns.Sealed)(c).Open() }

// Descending returns c in descending order. Nulls stay at the end that was asked
// for, and rows that tie keep their order.
func (c Column) Descending() Column {
	c.view().Descending = true
	return c
}

// NullsFirst returns c with a null in each row where valid is false. Nulls tie,
// whatever their slots hold, and precede all other keys. It panics unless valid has
// an element for each row, or is nil, which means no nulls.
func (c Column) NullsFirst(valid []bool) Column {
	return c.withNulls(c.validBools(valid), columns.NullsFirst)
}

// NullsLast is like [Column.NullsFirst], but nulls follow all other keys.
func (c Column) NullsLast(valid []bool) Column {
	return c.withNulls(c.validBools(valid), columns.NullsLast)
}

func (c Column) withNulls(valid columns.Words, place columns.Nulls) Column {
	c.view().Valid, c.view().Nulls = valid, place
	return c
}

func (c Column) validBools(valid []bool) columns.Words {
	if valid == nil {
		return nil
	}
	if len(valid) != c.view().Rows {
		panic(fmt.Sprintf("orderby: the column has %d rows, but valid has length %d", c.view().Rows, len(valid)))
	}
	return boolWords(valid)
}

// Numbers returns a column in the order of [cmp.Compare]: NaNs come first and tie,
// as do the two zeros.
func Numbers[K sortkernels.Key](keys []K) Column { return columnOf(columns.OfNumbers(keys)) }

// Strings returns a column in the order of the keys' bytes.
func Strings[S ~string | ~[]byte](keys []S) Column { return columnOf(columns.OfStrings(keys)) }

// Bools returns a column in which false precedes true.
func Bools(keys []bool) Column { return columnOf(columns.OfWords("bools", len(keys), boolWords(keys))) }

func boolWords(keys []bool) columns.Words {
	return func(dst []uint64, rows []int) {
		for i, row := range rows {
			dst[i] = raw.OneIf[uint64](keys[row])
		}
	}
}

// Times returns a column in the order of [time.Time.Compare], for every year and
// location. It goes by the wall clock, and ignores monotonic readings.
func Times(keys []time.Time) Column { return TimesOf(keys, func(t time.Time) time.Time { return t }) }

// Addrs returns a column in the order of [netip.Addr.Compare]: the invalid address,
// then IPv4, then IPv6, and among equal ones by zone.
func Addrs(keys []netip.Addr) Column {
	half := func(from int) columns.Words {
		return wordsBy(keys, func(a netip.Addr) uint64 {
			bytes := a.As16()
			return binary.BigEndian.Uint64(bytes[from:])
		})
	}
	family := wordsBy(keys, func(a netip.Addr) uint64 { return uint64(a.BitLen() / 32) })
	zone := StringsOf(keys, netip.Addr.Zone)
	return columnOf(columns.OfWords("addresses", len(keys), family, half(0), half(8)).Then(*zone.view()))
}

// Bytes16 returns a column of keys such as UUIDs, in the order of their bytes.
func Bytes16[A ~[16]byte](keys []A) Column { return FixedBytes(raw.Bytes(keys), 16) }

// FixedBytes returns a column whose keys lie end to end in data, in the order of their
// bytes. It panics unless width is positive and divides len(data).
func FixedBytes(data []byte, width int) Column {
	if width < 1 || len(data)%width != 0 {
		panic(fmt.Sprintf("orderby: %d bytes are not a whole number of keys of width %d", len(data), width))
	}
	if width == 16 {
		return columnOf(columns.OfBytes16(data))
	}
	return columnOf(columns.OfTexts(len(data)/width, func(dst []string, rows []int) {
		for i, row := range rows {
			dst[i] = raw.String(data[row*width:][:width])
		}
	}))
}

// Uint128s returns a column of 128-bit numbers, each of them two elements of halves,
// the low one first. It panics if len(halves) is odd.
func Uint128s(halves []uint64) Column { return wideNumbers(halves, 0) }

// Int128s is [Uint128s] for numbers in two's complement, such as Arrow's decimal128.
func Int128s(halves []uint64) Column { return wideNumbers(halves, 1<<63) }

func wideNumbers(halves []uint64, signBit uint64) Column {
	if len(halves)%2 != 0 {
		panic(fmt.Sprintf("orderby: %d halves are not a whole number of 128-bit keys", len(halves)))
	}
	return columnOf(columns.OfNumbers128(halves, signBit))
}
