package sortkernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// Merge fills dst with the keys of a and b, in the order of [Sort]. Both must
// be sorted, though their zeros, and their NaNs, may be in any order. It panics
// unless len(dst) is len(a)+len(b), or if dst overlaps a or b.
func Merge[K Key](dst, a, b []K, opts ...Option) {
	if len(dst) != len(a)+len(b) {
		panic(fmt.Sprintf("sortkernels: Merge of %d and %d keys into %d", len(a), len(b), len(dst)))
	}
	MergeAll(dst, [][]K{a, b}, opts...)
}

// MergeAll is [Merge] for any number of runs. It changes neither them nor the
// slice that lists them.
func MergeAll[K Key](dst []K, runs [][]K, opts ...Option) {
	var total int64 // runs may share memory, and so have more keys than an int counts
	for _, run := range runs {
		if raw.Overlap(dst, run) {
			panic("sortkernels: a merge into a slice that overlaps an input")
		}
		total += int64(len(run))
	}
	if total != int64(len(dst)) {
		panic(fmt.Sprintf("sortkernels: MergeAll of %d keys into %d", total, len(dst)))
	}
	engine.MergeAll(engine.OrDefault(planOf(opts)), dst, runs)
}

// A MergeFunc is [Merge] with options.
type MergeFunc[K Key] func(dst, a, b []K)

// GetMergeFunction returns [Merge] with the given options.
func GetMergeFunction[K Key](opts ...Option) MergeFunc[K] {
	opts = resolved(opts)
	return func(dst, a, b []K) { Merge(dst, a, b, opts...) }
}
