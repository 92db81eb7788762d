package orderby_test

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/internal/testing/texts"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/sortkernels"
)

// A key is a column beside the plain comparison of its rows.
type key struct {
	name    string
	column  orderby.Column
	compare func(i, j int) int
}

func keyOf[E any](name string, values []E, column orderby.Column, compare func(a, b E) int) key {
	return key{name, column, func(i, j int) int { return compare(values[i], values[j]) }}
}

func same[E any](e E) E { return e }

func pick[E any](r *rand.Rand, choices ...E) E { return choices[r.IntN(len(choices))] }

// draw returns n values, of which few or many are distinct.
func draw[E any](r *rand.Rand, n int, one func() E) []E {
	distinct := make([]E, pick(r, 1, 2, 5, 40, n+1))
	for i := range distinct {
		distinct[i] = one()
	}
	values := make([]E, n)
	for i := range values {
		values[i] = pick(r, distinct...)
	}
	return values
}

// drawBits returns a source of numbers near zero, on both sides, or near either limit.
func drawBits(r *rand.Rand) func() uint64 {
	width, base := pick(r, 1, 3, 9, 17, 31, 44, 63, 64), pick[uint64](r, 0, 0, 1<<63-2, math.MaxUint64-2)
	return func() uint64 { return base + r.Uint64()>>(64-width) }
}

func numbers[K sortkernels.Key](r *rand.Rand, values []K) key {
	if r.IntN(6) == 0 {
		slices.Sort(values)
	}
	return keyOf("numbers", values, pick(r, orderby.Numbers(values), orderby.Numbers(values), orderby.NumbersOf(values, same)), cmp.Compare)
}

func integers[K sortkernels.Key](r *rand.Rand, n int) key {
	bits := drawBits(r)
	return numbers(r, draw(r, n, func() K { return K(bits()) }))
}

func floats[K ~float32 | ~float64](r *rand.Rand, n int) key {
	negativeZero := math.Copysign(0, -1)
	return numbers(r, draw(r, n, func() K {
		special := pick(r, math.NaN(), math.Copysign(math.NaN(), -1), math.Inf(1), math.Inf(-1), 0, negativeZero, 1e-45, 5e-324)
		return K(pick(r, special, r.NormFloat64(), math.Float64frombits(r.Uint64())))
	}))
}

func anyStrings(r *rand.Rand, n int) key {
	name := pick(r, slices.Sorted(maps.Keys(texts.Patterns))...)
	if name == "a few long ones" && n > 100 {
		name = "paths"
	}
	values := texts.Patterns[name](r, n)
	data, offsets, long, blobs := []byte("skipped"), []int32{7}, []int64{7}, make([][]byte, n)
	for i, text := range values {
		data, blobs[i] = append(data, text...), []byte(text)
		offsets, long = append(offsets, int32(len(data))), append(long, int64(len(data)))
	}
	column := pick(r, orderby.Strings(values), orderby.Strings(blobs), orderby.StringsOf(values, same),
		orderby.ArrowStrings(offsets, data), orderby.ArrowStrings(long, data))
	return keyOf(name, values, column, strings.Compare)
}

func bitmapOf(r *rand.Rand, flags []bool) (bitmap []byte, offset int) {
	offset = r.IntN(20)
	bitmap = bytes.Repeat([]byte{0xff}, (offset+len(flags)+7)/8)
	for i, flag := range flags {
		if !flag {
			bitmap[(offset+i)/8] &^= 1 << ((offset + i) % 8)
		}
	}
	return bitmap, offset
}

func compareBools(a, b bool) int {
	return cmp.Compare(slices.Index([]bool{false, true}, a), slices.Index([]bool{false, true}, b))
}

func bools(r *rand.Rand, n int) key {
	values := draw(r, n, func() bool { return r.IntN(2) == 0 })
	bitmap, offset := bitmapOf(r, values)
	return keyOf("bools", values, pick(r, orderby.Bools(values), orderby.BoolsOf(values, same), orderby.ArrowBools(bitmap, offset, n)), compareBools)
}

func times(r *rand.Rand, n int) key {
	seconds := drawBits(r)
	values := draw(r, n, func() time.Time {
		year := time.Date(pick(r, -5000, 1, 1600, 2024, 9999), 1, 1, 0, 0, 0, r.IntN(3), time.UTC)
		t := pick(r, year, time.Time{}, time.Unix(int64(seconds()), pick[int64](r, 0, 1, 999_999_999)))
		return t.In(pick(r, time.UTC, time.FixedZone("east", 5*3600)))
	})
	return keyOf("times", values, orderby.Times(values), time.Time.Compare)
}

func draw16(r *rand.Rand) (id [16]byte) {
	for range r.IntN(4) {
		id[r.IntN(16)] = pick[byte](r, 1, 0x7f, 0x80, 0xff)
	}
	return id
}

func addrs(r *rand.Rand, n int) key {
	values := draw(r, n, func() netip.Addr {
		v4, v6 := netip.AddrFrom4([4]byte{pick[byte](r, 0, 255), 0, 0, byte(r.IntN(3))}), netip.AddrFrom16(draw16(r))
		return pick(r, netip.Addr{}, v4, netip.AddrFrom16(v4.As16()), v6, v6.WithZone(pick(r, "a", "b")))
	})
	return keyOf("addresses", values, orderby.Addrs(values), netip.Addr.Compare)
}

func ids(r *rand.Rand, n int) key {
	values := draw(r, n, func() [16]byte { return draw16(r) })
	column := pick(r, orderby.Bytes16(values), orderby.Bytes16Of(values, func(id [16]byte) [16]byte { return id }))
	return keyOf("16 bytes", values, column, func(a, b [16]byte) int { return bytes.Compare(a[:], b[:]) })
}

func fixedBytes(r *rand.Rand, n int) key {
	width := pick(r, 1, 7, 8, 16, 20, 32)
	values := draw(r, n, func() []byte {
		front, back := draw16(r), draw16(r)
		return append(front[:], back[:]...)[:width]
	})
	return keyOf("fixed bytes", values, orderby.FixedBytes(slices.Concat(values...), width), bytes.Compare)
}

func wideNumbers(r *rand.Rand, n int) key {
	low, high, signed := drawBits(r), drawBits(r), r.IntN(2) == 0
	var halves []uint64
	var values []*big.Int
	for _, pair := range draw(r, n, func() [2]uint64 { return [2]uint64{low(), high()} }) {
		value := new(big.Int).SetUint64(pair[1])
		if signed {
			value.SetInt64(int64(pair[1]))
		}
		halves, values = append(halves, pair[:]...), append(values, value.Add(value.Lsh(value, 64), new(big.Int).SetUint64(pair[0])))
	}
	if signed {
		return keyOf("int128", values, orderby.Int128s(halves), (*big.Int).Cmp)
	}
	return keyOf("uint128", values, orderby.Uint128s(halves), (*big.Int).Cmp)
}

type celsius float32

var kinds = []func(*rand.Rand, int) key{
	integers[int8], integers[uint8], integers[int16], integers[uint16], integers[int32], integers[uint32],
	integers[int64], integers[uint64], integers[int], integers[uintptr], floats[celsius], floats[float64], floats[float64],
	anyStrings, anyStrings, anyStrings, anyStrings, anyStrings, bools, times, addrs, ids, fixedBytes, wideNumbers,
}

// drawKey returns a key of any kind, direction and nulls. It compares in reverse if the
// sort's options will ask for that.
func drawKey(r *rand.Rand, n int, reversed bool) key {
	k := pick(r, kinds...)(r, n)
	descending := r.IntN(3) == 0
	if descending {
		k.name, k.column = k.name+", descending", k.column.Descending()
	}
	if ascending := k.compare; descending != reversed {
		k.compare = func(i, j int) int { return ascending(j, i) }
	}
	if r.IntN(3) > 0 {
		return k
	}

	share, valid := pick(r, 0, 0.05, 0.5, 0.99, 1), make([]bool, n)
	for i := range valid {
		valid[i] = r.Float64() >= share
	}
	bitmap, offset := bitmapOf(r, valid)
	sign, ofValues := pick(r, -1, 1), k.compare
	if sign > 0 {
		k.name, k.column = k.name+", nulls first", pick(r, k.column.NullsFirst(valid), k.column.ArrowNullsFirst(bitmap, offset))
	} else {
		k.name, k.column = k.name+", nulls last", pick(r, k.column.NullsLast(valid), k.column.ArrowNullsLast(bitmap, offset))
	}
	k.compare = func(i, j int) int {
		if valid[i] && valid[j] {
			return ofValues(i, j)
		}
		return sign * compareBools(valid[i], valid[j])
	}
	return k
}
