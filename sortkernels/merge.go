package sortkernels

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Merge fills dst with the keys of a and b, in the order of [Sort]. Both must
// be sorted, though their zeros, and their NaNs, may be in any order. It panics
// unless len(dst) is len(a)+len(b), or if dst overlaps a or b.
func Merge[K Key](dst, a, b []K) {
	if len(dst) != len(a)+len(b) {
		panic(fmt.Sprintf("sortkernels: Merge of %d and %d keys into %d", len(a), len(b), len(dst)))
	}
	if raw.Overlap(dst, a) || raw.Overlap(dst, b) {
		panic("sortkernels: Merge into a slice that overlaps an input")
	}
	if order.IsFloat[K]() {
		// Other sorts leave the NaNs, and the zeros, mixed. Sort those afresh.
		for _, mixed := range [...]K{K(math.NaN()), 0} {
			aFrom, aTo := equalRange(a, mixed)
			bFrom, bTo := equalRange(b, mixed)
			mergeKeys(dst, a[:aFrom], b[:bFrom])
			run := dst[aFrom+bFrom : aTo+bTo]
			raw.Move(run, a[aFrom:aTo])
			raw.Move(run[aTo-aFrom:], b[bFrom:bTo])
			Sort(run)
			dst, a, b = dst[aTo+bTo:], a[aTo:], b[bTo:]
		}
	}
	mergeKeys(dst, a, b)
}

func equalRange[K Key](keys []K, key K) (from, to int) {
	from = sort.Search(len(keys), func(i int) bool { return !cmp.Less(keys[i], key) })
	return from, from + sort.Search(len(keys)-from, func(i int) bool { return cmp.Less(key, keys[from+i]) })
}

func mergeKeys[K Key](dst, a, b []K) {
	engine.Default().Merge(engine.KeysOf(dst), engine.KeysOf(a), engine.KeysOf(b))
}
