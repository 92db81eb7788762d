package dirdir

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/sortkernels"
)

// A grouping says which bucket each id belongs to: by a function, or else by ranges.
type grouping struct {
	buckets int
	assign  func(ids []int64) []int
	cuts    []int64 // the least id of each bucket but the first
}

// group puts ascending ids in order of their buckets, each with its payload.
func (g grouping) group(ids []int64, payload []int) ranks.Column[int64] {
	if g.assign != nil {
		assigned := g.assign(ids)
		sortkernels.GetSortWithIdx2Function[int, int64, int]()(assigned, ids, payload)
		return ranks.Column[int64]{Data: ids, Counts: CountPerBucket(assigned, g.buckets)}
	}
	counts, rest := make([]int, g.buckets), ids
	for bucket, cut := range g.cuts {
		counts[bucket], _ = slices.BinarySearch(rest, cut)
		rest = rest[counts[bucket]:]
	}
	counts[len(g.cuts)] = len(rest)
	return ranks.Column[int64]{Data: ids, Counts: counts}
}

// A query is a caller's ids on their way to the buckets, each only once.
type query struct {
	ids     []int64 // ascending, until they are grouped
	numbers []int   // of each of the caller's ids, among those
}

func newQuery(f *scratch.Frame, ids []int64) (q query) {
	q.ids, q.numbers = distinct.Number(f, ids)
	return q
}

// group returns the ids in order of their buckets, and numbers them so.
func (q query) group(f *scratch.Frame, g grouping) ranks.Column[int64] {
	if g.assign == nil { // ranges leave them in order
		return g.group(q.ids, nil)
	}
	order := distinct.Identity(f, len(q.ids))
	column, renumbered := g.group(q.ids, order), scratch.Borrow[int](f, len(order))
	for now, before := range order {
		renumbered[before] = now
	}
	for i, number := range q.numbers {
		q.numbers[i] = renumbered[number]
	}
	return column
}
