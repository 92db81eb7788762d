// Package sortcases has the inputs that break distributed sorts, and the
// results that a correct one gives.
package sortcases

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// An Input is a family of keys spread over ranks.
type Input struct {
	Name   string
	Ragged bool // the ranks do not all start with m keys
	keys   func(s source) []uint64
}

// Keys returns the keys of one rank out of p, for about m keys a rank. They are
// the same on every call.
func (in Input) Keys(rank, p, m int) []uint64 { return in.SeededKeys(0, rank, p, m) }

// SeededKeys is like [Input.Keys] for another member of the family. All ranks must pass one seed.
func (in Input) SeededKeys(seed uint64, rank, p, m int) []uint64 {
	const offsets = 1 << 62 // leaves room for any position above the offset
	return in.keys(source{rank, p, m, seed % offsets, rand.New(rand.NewPCG(uint64(rank), uint64(p)^seed))})
}

// Parts returns the keys of every rank.
func (in Input) Parts(p, m int) [][]uint64 {
	parts := make([][]uint64, p)
	for rank := range parts {
		parts[rank] = in.Keys(rank, p, m)
	}
	return parts
}

// All holds every family.
var All = []Input{
	{"uniform", false, func(s source) []uint64 { return s.uniform(s.m) }},
	{"zero", false, func(s source) []uint64 { return make([]uint64, s.m) }},
	{"sorted", false, func(s source) []uint64 {
		return fill(s.m, func(i int) uint64 { return s.offset + uint64(s.position(i)) })
	}},
	{"reversed", false, func(s source) []uint64 {
		return fill(s.m, func(i int) uint64 { return ^(s.offset + uint64(s.position(i))) })
	}},
	{"bucket-sorted", false, func(s source) []uint64 {
		return s.blocks(func(i int) int { return s.scale(i, s.p) })
	}},
	{"g-group", false, func(s source) []uint64 {
		g := int(math.Sqrt(float64(s.p)))
		return s.blocks(func(i int) int { return s.rank/g*g + s.p/2 + s.scale(i, g) })
	}},
	{"staggered", false, func(s source) []uint64 {
		if s.rank < s.p/2 {
			return s.blocks(func(int) int { return 2*s.rank + 1 })
		}
		return s.blocks(func(int) int { return 2 * s.rank })
	}},
	{"mirrored", false, func(s source) []uint64 {
		block := int(bits.Reverse32(uint32(s.rank)) >> (32 - bits.Len(uint(s.p-1))))
		return s.blocks(func(int) int { return block })
	}},
	{"halving duplicates", false, func(s source) []uint64 {
		n := int64(s.p) * int64(s.m)
		return fill(s.m, func(i int) uint64 { return s.offset + uint64(64-bits.Len64(uint64(n/(n-s.position(i))))) })
	}},
	{"random duplicates", false, source.runs},
	{"many at the maximum", false, func(s source) []uint64 {
		return fill(s.m, func(int) uint64 { return math.MaxUint64 - s.Uint64N(4)/3*s.Uint64() })
	}},
	{"all on one rank", true, func(s source) []uint64 { return s.uniformIf(s.rank == s.p/2, s.p*s.m) }},
	{"empty ranks", true, func(s source) []uint64 { return s.uniformIf(s.rank%3 == 0, s.IntN(3*s.m+1)) }},
	{"fewer keys than ranks", true, func(s source) []uint64 { return s.uniformIf(s.rank%2 == 1, 1) }},
	{"no keys", true, func(source) []uint64 { return nil }},
}

// A source makes the keys of one rank.
type source struct {
	rank, p, m int
	offset     uint64 // lets the seed act on the families that draw nothing
	*rand.Rand
}

func fill(n int, key func(i int) uint64) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = key(i)
	}
	return keys
}

// position returns where the rank's i-th key is among all ranks'.
func (s source) position(i int) int64 { return int64(s.rank)*int64(s.m) + int64(i) }

// scale maps the positions 0 to m-1 evenly onto 0 to n-1.
func (s source) scale(i, n int) int { return int(int64(i) * int64(n) / int64(s.m)) }

func (s source) uniform(n int) []uint64 { return fill(n, func(int) uint64 { return s.Uint64() }) }

func (s source) uniformIf(wanted bool, n int) []uint64 {
	if !wanted {
		return nil
	}
	return s.uniform(n)
}

// blocks draws each key uniformly from one of p equal ranges, counted modulo p.
func (s source) blocks(block func(i int) int) []uint64 {
	width := math.MaxUint64 / uint64(s.p)
	return fill(s.m, func(i int) uint64 { return uint64(block(i)%s.p)*width + s.Uint64N(width) })
}

// runs returns 32 runs of random length, each of one value below 32.
func (s source) runs() []uint64 {
	const count = 32
	keys := make([]uint64, 0, s.m)
	for left := count; left > 0; left-- {
		length := s.m - len(keys)
		if left > 1 {
			length = s.IntN(2*length/left + 1)
		}
		value := s.Uint64N(count)
		for range length {
			keys = append(keys, value)
		}
	}
	return keys
}
