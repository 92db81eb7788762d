package words

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// cachedBytes is about the most counts that stay in a core's own caches.
const cachedBytes = 1 << 20

// Histogram sets counts[i] to the number of integers whose word, key^flip, is lo+i. Every key
// must have a count, and there must be fewer than 2^32.
func Histogram[W order.Word](counts []uint32, keys []W, flip, lo W) {
	f := scratch.OpenFrame()
	defer f.Close()
	if raw.Extent(counts) > cachedBytes {
		countInBytes(counts, scratch.Numbers[uint8](f, len(counts)), keys, flip, lo)
		return
	}
	c, _ := newCounters(f, len(counts), len(keys)) // the frame has no limit
	count(&c, nil, keys, flip, lo)
	copy(counts, c.totals())
}

// countInBytes keeps the last 8 bits of each count in low, of which the caches hold more,
// and touches counts only for a carry.
func countInBytes[W order.Word](counts []uint32, low []uint8, keys []W, flip, lo W) {
	raw.Clear(counts)
	raw.Clear(low)
	for _, key := range keys {
		i := uint64(key ^ flip - lo)
		n := low[i] + 1
		if low[i] = n; n == 0 {
			counts[i] += 1 << 8
		}
	}
	for i, n := range low {
		counts[i] += uint32(n)
	}
}
