package distinct

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// maxSpread is the widest range, for each value, that a bitmap covers. It is
// then as large as the values themselves.
const maxSpread = 32

// A bitmap is a set of values from lo on.
type bitmap[T ID] struct {
	lo    T
	words []word
	count int
}

type word struct {
	bits   uint64
	before int // the members in earlier words
}

// newBitmap reports false if there are no values, or their range is too wide.
func newBitmap[T ID](f *scratch.Frame, values []T) (b bitmap[T], ok bool) {
	if len(values) == 0 {
		return b, false
	}
	lo, hi := values[0], values[0]
	for _, value := range values {
		if lo, hi = min(lo, value), max(hi, value); uint64(hi-lo) > maxSpread*uint64(len(values)) {
			return b, false
		}
	}
	words := scratch.Borrow[word](f, int((hi-lo)/64+1))
	clear(words)
	for _, value := range values {
		offset := uint64(value - lo)
		words[offset/64].bits |= 1 << (offset % 64)
	}
	count := 0
	for i := range words {
		words[i].before = count
		count += bits.OnesCount64(words[i].bits)
	}
	return bitmap[T]{lo, words, count}, true
}

// countLess returns how many members are less than one of them.
func (b *bitmap[T]) countLess(member T) int {
	offset := uint64(member - b.lo)
	w := b.words[offset/64]
	return w.before + bits.OnesCount64(w.bits&(1<<(offset%64)-1))
}

// firsts returns where each member first occurs in the values that made b.
func (b *bitmap[T]) firsts(f *scratch.Frame, values []T) []int {
	firsts := scratch.Borrow[int](f, b.count)
	for i, value := range slices.Backward(values) {
		firsts[b.countLess(value)] = i
	}
	return firsts
}

func (b *bitmap[T]) members(f *scratch.Frame) []T {
	members, n := scratch.Borrow[T](f, b.count), 0
	for i, w := range b.words {
		for first, rest := b.lo+T(i)*64, w.bits; rest != 0; rest &= rest - 1 {
			members[n] = first + T(bits.TrailingZeros64(rest))
			n++
		}
	}
	return members
}
