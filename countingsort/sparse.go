package countingsort

import (
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/ranks"
)

// Counting pays if a rank has at least so many keys for each value in the span. These are
// about where it broke even with the general sort, on two ranks with a million keys each.
// A payload needs several arrays by value, and a sort at the end.
const keysPerValue, pairsPerValue = 1, 8

// tooWideFor reports whether a histogram of s would cost more than sorting n keys.
func (s span[K]) tooWideFor(n, perValue int64) bool {
	const alwaysCheap = 4096 // counts that fit the first-level cache, and one short message
	return s.offset(s.Hi) >= uint64(min(max(n/perValue, alwaysCheap), MaxRange))
}

// sortSparse is Sort at a cost that follows the number of keys, whatever their span.
func sortSparse[K constraints.Integer](l layout[K], keys []K) error {
	sorted, err := hypercube.Sort(l.Comm, slices.Clone(keys))
	if err != nil {
		return err
	}
	return ranks.Move(l.Comm, l.fromEvenShares(), sorted, keys)
}

// sortSparseWithIdx is sortSparse for SortWithIdx.
func sortSparseWithIdx[K constraints.Integer, I any](l layout[K], keys []K, idx []I) error {
	sortedKeys, sortedIdx, err := hypercube.SortWithIdx(l.Comm, slices.Clone(keys), slices.Clone(idx))
	if err != nil {
		return err
	}
	return movePairs(l.Comm, l.fromEvenShares(), sortedKeys, keys, sortedIdx, idx)
}

// fromEvenShares returns the route that gives each rank its own length back.
func (l layout[K]) fromEvenShares() ranks.Route {
	return ranks.Reshare(l.Rank(), ranks.EvenShares(l.total, l.Size()), l.held)
}
