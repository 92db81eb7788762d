package dirdir

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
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

// deliver sends grouped ids to their buckets, and returns the route and the ids
// that arrive.
func deliver(c *comm.Comm, f *scratch.Frame, ids []int64, counts []int) (r route, arrived []int64, err error) {
	r = route{c: c.Library(), frame: f, counts: counts}
	if r.senders, err = FindSenders(c, counts, sortkernels.GetSortFunction[int]()); err != nil {
		return r, nil, err
	}
	if r.received, err = CountFromSenders(c, counts, r.senders); err != nil {
		return r, nil, err
	}
	arrived, err = forward(r, ids)
	return r, arrived, err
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
	r, asked, err := deliver(c, f, q.ids, group(q.ids, order))
	if err != nil {
		return err
	}
	answers, err := answer(r, find(asked))
	if err != nil {
		return err
	}
	sortkernels.GetSortWithIdxFunction[int, schedule.Source]()(order, answers) // undoes the grouping
	for i, number := range q.numbers {
		sources[i] = answers[number]
	}
	return nil
}
