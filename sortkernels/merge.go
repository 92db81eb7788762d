package sortkernels

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Merge fills dst with the keys of a and b, in the order of [Sort]. Both must
// be sorted, though their zeros, and their NaNs, may be in any order. It panics
// unless len(dst) is len(a)+len(b), or if dst overlaps a or b.
func Merge[K Key](dst, a, b []K) { merge(engine.Default(), dst, a, b) }

// A MergeFunc is [Merge] with options.
type MergeFunc[K Key] func(dst, a, b []K)

// GetMergeFunction returns a function that works as [Merge] does, in the order of
// a sort with the given options.
func GetMergeFunction[K Key](opts ...Option) MergeFunc[K] {
	p := engine.PlanOf(opts)
	return func(dst, a, b []K) { merge(p, dst, a, b) }
}

func merge[K Key](p *engine.Plan, dst, a, b []K) {
	if len(dst) != len(a)+len(b) {
		panic(fmt.Sprintf("sortkernels: Merge of %d and %d keys into %d", len(a), len(b), len(dst)))
	}
	if raw.Overlap(dst, a) || raw.Overlap(dst, b) {
		panic("sortkernels: Merge into a slice that overlaps an input")
	}
	if order.IsFloat[K]() {
		// Other sorts leave the NaNs, and the zeros, mixed. Sort those afresh.
		mixedKeys := []K{K(math.NaN()), 0}
		if p.Descending {
			slices.Reverse(mixedKeys)
		}
		for _, mixed := range mixedKeys {
			aFrom, aTo := equalRange(p.Descending, a, mixed)
			bFrom, bTo := equalRange(p.Descending, b, mixed)
			mergeKeys(p, dst, a[:aFrom], b[:bFrom])
			run := dst[aFrom+bFrom : aTo+bTo]
			raw.Move(run, a[aFrom:aTo])
			raw.Move(run[aTo-aFrom:], b[bFrom:bTo])
			engine.Sort(p, run)
			dst, a, b = dst[aTo+bTo:], a[aTo:], b[bTo:]
		}
	}
	mergeKeys(p, dst, a, b)
}

func equalRange[K Key](descending bool, keys []K, key K) (from, to int) {
	from = sort.Search(len(keys), func(i int) bool { return !precedes(descending, keys[i], key) })
	return from, from + sort.Search(len(keys)-from, func(i int) bool { return precedes(descending, key, keys[from+i]) })
}

func precedes[K Key](descending bool, a, b K) bool {
	if descending {
		return cmp.Less(b, a)
	}
	return cmp.Less(a, b)
}

func mergeKeys[K Key](p *engine.Plan, dst, a, b []K) {
	p.Merge(engine.KeysOf(dst), engine.KeysOf(a), engine.KeysOf(b))
}
