package countingsort

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// histogram returns the copies of each value in s among keys, in memory that f lends.
func (s span[K]) histogram(f *scratch.Frame, keys []K) []uint32 {
	counts := scratch.Numbers[uint32](f, int(s.offset(s.Hi))+1)
	engine.Default().Histogram(counts, engine.KeysOf(keys), order.WordOf(s.Lo))
	return counts
}

// expand writes the sorted keys of a histogram of s.
func (s span[K]) expand(keys []K, counts []uint32) {
	engine.Default().Expand(engine.KeysOf(keys), counts, order.WordOf(s.Lo))
}

// widen returns a copy of counts whose sums cannot wrap.
func widen(counts []uint32) []uint64 {
	wide := make([]uint64, len(counts))
	for i, count := range counts {
		wide[i] = uint64(count)
	}
	return wide
}

// clip sets dst to the histogram of the n keys from position first on, among those of src.
// The two may be the same.
func clip[C constraints.Unsigned](dst []uint32, src []C, first, n C) {
	for i, count := range src {
		skipped := min(count, first)
		kept := min(count-skipped, n)
		dst[i], first, n = uint32(kept), first-skipped, n-kept
	}
}
