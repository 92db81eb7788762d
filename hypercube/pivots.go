package hypercube

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// root is the rank that picks the pivots of the classic form.
const root = 0

// A pivotList holds the caller's pivots, in a form that fits any key type.
type pivotList struct {
	of    keyType
	words []uint64
}

// checkClassic returns why the settings do not fit a sort of such keys, or nil.
func (s settings) checkClassic(keys keyType, ranks int) error {
	switch {
	case s.strategy == exactSplits:
		return nil
	case ranks&(ranks-1) != 0:
		return fmt.Errorf("hypercube: the classic form needs a power of two of ranks, not %d", ranks)
	case s.strategy == sampledPivots:
		return nil
	case s.pivots.of != keys:
		return fmt.Errorf("hypercube: %v pivots for %v keys", s.pivots.of, keys)
	case len(s.pivots.words) != ranks-1:
		return fmt.Errorf("hypercube: %d pivots for %d ranks, which need %d", len(s.pivots.words), ranks, ranks-1)
	default:
		return nil
	}
}

// agreeOnPivots returns the given pivots, if all ranks have the same.
func agreeOnPivots[K Key](g *group, given pivotList) ([]K, error) {
	roots := slices.Clone(given.words)
	if err := comm.Bcast(g.Comm, root, roots); err != nil {
		return nil, fmt.Errorf("hypercube: %w", err)
	}
	var problem error
	if !slices.Equal(given.words, roots) {
		problem = errors.New("hypercube: its pivots differ from those of rank 0")
	}
	if err := g.Agree(problem); err != nil {
		return nil, err
	}
	pivots := make([]K, len(roots))
	for i, word := range roots {
		pivots[i] = order.KeyOf[K](word)
	}
	return pivots, nil
}

// samplePivots has the root pick evenly spaced pivots from a sample of the
// ranks' sorted keys.
func samplePivots[K Key](g *group, sorted []K) ([]K, error) {
	const samplesPerRank = 64
	ranks := int64(g.Size())
	// With one stride for all, a rank has a say in proportion to its keys. The
	// starts differ, or ranks with like keys would all offer the same quantiles.
	stride := max(sum(g.held)/ranks/samplesPerRank, 1)
	var mine []K
	for i := stride * int64(g.Rank()) / ranks; i < int64(len(sorted)); i += stride {
		mine = append(mine, sorted[i])
	}
	sample, _, err := comm.Gatherv(g.Comm, root, mine, nil)
	if err != nil {
		return nil, err
	}

	pivots := make([]K, ranks-1)
	if len(sample) > 0 {
		sortkernels.Sort(sample)
		if g.descending {
			slices.Reverse(sample)
		}
		for i := range pivots {
			pivots[i] = sample[(int64(i+1)*int64(len(sample))-1)/ranks]
		}
	}
	err = comm.Bcast(g.Comm, root, pivots)
	g.lap(&g.stats.Split)
	return pivots, err
}
