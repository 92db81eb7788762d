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
	if raw.Extent(counts) <= cachedBytes {
		count(counts, keys, uint64(s.Lo))
	} else {
		countInBytes(counts, scratch.Borrow[uint8](f, len(counts)), keys, uint64(s.Lo))
	}
	return histogram[K, C]{s, counts, f}
}

func (h histogram[K, C]) release() { h.frame.Close() }

func count[K constraints.Integer, C counter](counts []C, keys []K, lo uint64) {
	for _, key := range keys {
		counts[uint64(key)-lo]++
	}
}

// cachedBytes is about the most counts that stay in a core's own caches.
const cachedBytes = 1 << 20

// countInBytes is count for a wide span. It keeps the last 8 bits of each count in low,
// of which the caches hold more, and touches counts only for a carry.
func countInBytes[K constraints.Integer, C counter](counts []C, low []uint8, keys []K, lo uint64) {
	raw.Clear(low)
	for _, key := range keys {
		i := uint64(key) - lo
		n := low[i] + 1
		if low[i] = n; n == 0 {
			counts[i] += 1 << 8
		}
	}
	for i, n := range low {
		counts[i] += C(n)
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
