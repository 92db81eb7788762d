package hypercube

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// root is the rank that picks the pivots of the classic form.
const root = 0

// A pivotList holds the caller's pivots, in a form that fits any key type.
type pivotList struct {
	of    order.Type
	words []uint64
}

// checkClassic returns why the settings do not fit a sort of such keys, or nil.
func (s settings) checkClassic(keys order.Type, size int) error {
	switch {
	case s.strategy == exactSplits:
		return nil
	case size&(size-1) != 0:
		return fmt.Errorf("hypercube: the classic form needs a power of two of ranks, not %d", size)
	case s.strategy == sampledPivots:
		return nil
	case s.pivots.of != keys:
		return fmt.Errorf("hypercube: %v pivots for %v keys", s.pivots.of, keys)
	case len(s.pivots.words) != size-1:
		return fmt.Errorf("hypercube: %d pivots for %d ranks, which need %d", len(s.pivots.words), size, size-1)
	default:
		return nil
	}
}

// pivotsOf returns the given pivots, if there are any.
func pivotsOf[K Key](s settings) []K {
	if s.strategy != givenPivots {
		return nil
	}
	pivots := make([]K, len(s.pivots.words))
	for i, word := range s.pivots.words {
		pivots[i] = order.KeyOf[K](word)
	}
	return pivots
}

// pivotFacts states pivots, for the ranks to compare. NaNs differ only in their bits.
func pivotFacts[K Key](pivots []K) []ranks.Fact {
	facts := make([]ranks.Fact, len(pivots))
	for i, pivot := range pivots {
		text := fmt.Sprint(pivot)
		if math.IsNaN(float64(pivot)) {
			text = fmt.Sprintf("the NaN %#x", order.WordOf(pivot))
		}
		facts[i] = ranks.Fact{Own: fmt.Sprintf("its pivots differ: pivot %d is %s", i, text), First: "that of rank 0 is " + text}
	}
	return facts
}

// samplePivots has the root pick evenly spaced pivots from a sample of the
// ranks' sorted keys.
func samplePivots[K Key](j *job, sorted []K) ([]K, error) {
	const samplesPerRank = 64
	size, total := int64(j.Size()), []int64{int64(len(sorted))}
	if err := comm.Allreduce(j.Comm, total, comm.Sum); err != nil {
		return nil, err
	}
	// With one stride for all, a rank has a say in proportion to its keys. The
	// starts differ, or ranks with like keys would all offer the same quantiles.
	stride := max(total[0]/size/samplesPerRank, 1)
	var mine []K
	for i := stride * int64(j.Rank()) / size; i < int64(len(sorted)); i += stride {
		mine = append(mine, sorted[i])
	}
	sample, _, err := comm.Gatherv(j.Comm, root, mine, nil)
	if err != nil {
		return nil, err
	}

	pivots := make([]K, size-1)
	if len(sample) > 0 {
		sortkernels.Sort(sample)
		if j.plan.Descending {
			slices.Reverse(sample)
		}
		for i := range pivots {
			pivots[i] = sample[(int64(i+1)*int64(len(sample))-1)/size]
		}
	}
	err = comm.Bcast(j.Comm, root, pivots)
	j.lap(&j.stats.Split)
	return pivots, err
}
