package tally

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A hasher multiplies by a random factor, so that no keys can be chosen to collide.
type hasher[W order.Word] struct {
	factor uint64 // odd
	shift  int
}

func (h hasher[W]) slot(key W) int { return int(uint64(key) * h.factor >> (h.shift & 63)) }

// chooseHasher returns the best of a few for some of the keys, and spoils the slots. Any
// one factor puts keys of some strides, such as whole seconds in nanoseconds, in few slots.
func chooseHasher[W order.Word](keys, slots []W, seed uint64) (best hasher[W]) {
	const (
		tries        = 4  // one factor in twenty is poor for a given stride
		keysPerProbe = 32 // so that all tries cost a quarter of the counting at most
		maxProbed    = 512
	)
	var factors rand.PCG
	factors.Seed(seed, 0)
	step, fewest := max(keysPerProbe, len(keys)/maxProbed), math.MaxInt
	for try := 0; try < tries && fewest > 0; try++ {
		h := hasher[W]{factor: factors.Uint64() | 1, shift: bits.LeadingZeros64(uint64(len(slots) - 1))}
		for i := 0; i < len(keys); i += step {
			slots[h.slot(keys[i])] = keys[i]
		}
		displaced := 0
		for i := 0; i < len(keys); i += step {
			if slots[h.slot(keys[i])] != keys[i] {
				displaced++
			}
		}
		if displaced < fewest {
			best, fewest = h, displaced
		}
	}
	return best
}
