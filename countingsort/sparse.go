package countingsort

import (
	"math"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/hypercube"
)

// Counting pays if a rank has at least so many keys for each value in the span. These are
// about where it broke even with the general sort, on two ranks with a million keys each.
// A payload needs several arrays by value, and a sort at the end.
const keysPerValue, pairsPerValue = 1, 8

// tooWideFor reports whether a histogram of s would cost more than sorting n keys, or could not
// count so many.
func (s span[K]) tooWideFor(n, perValue int64) bool {
	const alwaysCheap = 4096 // counts that fit the first-level cache, and one short message
	return n > math.MaxUint32 || s.offset(s.Hi) >= uint64(min(max(n/perValue, alwaysCheap), MaxRange))
}

// sortSparse is Sort at a cost that follows the number of keys, whatever their span.
// A result that is as long as the input lies in the input's storage.
func sortSparse[K constraints.Integer](l layout[K], keys []K) error {
	_, err := hypercube.Sort(l.Comm, keys, hypercube.Counts(len(keys)))
	return err
}

// sortSparseWithIdx is sortSparse for SortWithIdx.
func sortSparseWithIdx[K constraints.Integer, I any](l layout[K], keys []K, idx []I) error {
	_, _, err := hypercube.SortWithIdx(l.Comm, keys, idx, hypercube.Counts(len(keys)))
	return err
}
