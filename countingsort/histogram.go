package countingsort

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

type counter interface{ uint32 | uint64 }

// A histogram counts the copies of each value in a span.
type histogram[K constraints.Integer, C counter] struct {
	span[K]
	of    []C // by offset in the span
	frame *scratch.Frame
}

// newHistogram counts keys, which all lie in s. It must be released.
func newHistogram[K constraints.Integer, C counter](keys []K, s span[K]) histogram[K, C] {
	f := scratch.OpenFrame()
	counts := scratch.Borrow[C](f, int(s.offset(s.Hi))+1)
	raw.Clear(counts)
	count(counts, keys, uint64(s.Lo))
	return histogram[K, C]{s, counts, f}
}

func (h histogram[K, C]) release() { h.frame.Close() }

func count[K constraints.Integer, C counter](counts []C, keys []K, lo uint64) {
	for _, key := range keys {
		counts[uint64(key)-lo]++
	}
}

// write fills keys with the sorted keys from position first on.
func (h histogram[K, C]) write(keys []K, first C) {
	for i, count := range h.of {
		skipped := min(count, first)
		first -= skipped
		n, key := int(min(uint64(count-skipped), uint64(len(keys)))), h.Lo+K(i)
		fill(keys, n, key)
		if keys = keys[n:]; len(keys) == 0 {
			return
		}
	}
}

// fill sets the first n keys, and may set some after them: writing too many is
// cheaper than a loop of unpredictable length.
func fill[K constraints.Integer](keys []K, n int, key K) {
	block, i := [8]K{key, key, key, key, key, key, key, key}, 0
	for ; i < n && i+2*len(block) <= len(keys); i += 2 * len(block) {
		*(*[8]K)(keys[i:]), *(*[8]K)(keys[i+len(block):]) = block, block
	}
	for ; i < n; i++ {
		keys[i] = key
	}
}
