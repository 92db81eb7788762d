package sortkernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// Merge fills dst with the keys of a and b, in the order of [Sort]. Both must
// be sorted, though their zeros, and their NaNs, may be in any order. It panics
// unless len(dst) is len(a)+len(b), or if dst overlaps a or b.
func Merge[K Key](dst, a, b []K, opts ...Option) { merge(engine.PlanOf(opts), dst, a, b) }

// MergeAll is [Merge] for any number of runs. It changes neither them nor the
// slice that lists them.
func MergeAll[K Key](dst []K, runs [][]K, opts ...Option) { merge(engine.PlanOf(opts), dst, runs...) }

// A MergeFunc is [Merge] with options.
type MergeFunc[K Key] func(dst, a, b []K)

// GetMergeFunction returns a function that works as [Merge] does with the given
// options.
func GetMergeFunction[K Key](opts ...Option) MergeFunc[K] {
	p := engine.PlanOf(opts)
	return func(dst, a, b []K) { merge(p, dst, a, b) }
}

func merge[K Key](p *engine.Plan, dst []K, runs ...[]K) {
	var total int64 // runs may share memory, and so have more keys than an int counts
	for _, run := range runs {
		if raw.Overlap(dst, run) {
			panic("sortkernels: Merge into a slice that overlaps an input")
		}
		total += int64(len(run))
	}
	if total != int64(len(dst)) {
		panic(fmt.Sprintf("sortkernels: Merge of %d keys into %d", total, len(dst)))
	}
	engine.MergeAll(p, dst, runs)
}
