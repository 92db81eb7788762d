package dirdir

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/schedule"
	"github.com/lanesort/lanesort/sortkernels"
)

// A grouping puts ascending ids in order of their buckets, each with its
// payload, and returns how many go to each.
type grouping func(ids []int64, payload []int) (counts []int)

// byBucket returns the grouping for any assignment of ids to buckets.
func byBucket(buckets int, assign func(ids []int64) []int) grouping {
	return func(ids []int64, payload []int) []int {
		assigned := assign(ids)
		sortkernels.GetSortWithIdx2Function[int, int64, int]()(assigned, ids, payload)
		return CountPerBucket(assigned, buckets)
	}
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

// ask sets sources, in the caller's order, to what find gives for the ids at their buckets.
func (q query) ask(c *comm.Comm, f *scratch.Frame, group grouping, find func(asked []int64) []schedule.Source, sources []schedule.Source) error {
	order := distinct.Identity(f, len(q.ids))
	r, asked, err := ranks.Deliver(c, f, q.ids, group(q.ids, order))
	if err != nil {
		return err
	}
	answers, err := ranks.Forward(c, f, r.Reversed(), find(asked))
	if err != nil {
		return err
	}
	sortkernels.GetSortWithIdxFunction[int, schedule.Source]()(order, answers) // undoes the grouping
	for i, number := range q.numbers {
		sources[i] = answers[number]
	}
	return nil
}
