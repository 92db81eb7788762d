package dirdir

import (
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/schedule"
	"github.com/lanesort/lanesort/sortkernels"
)

// A list is a caller's ids, each only once.
type list struct {
	ids     []int64  // ascending; and after deliver, grouped by bucket
	first   []int    // where the caller first has each
	repeats [][2]int // each later place, and the first
}

func newList(ids []int64) *list {
	l := &list{ids: slices.Clone(ids), first: identity(len(ids))}
	sortkernels.GetSortWithIdxFunction[int64, int]()(l.ids, l.first)
	kept := min(len(ids), 1)
	for i := 1; i < len(ids); i++ {
		if l.ids[i] == l.ids[kept-1] {
			l.repeats = append(l.repeats, [2]int{l.first[i], l.first[kept-1]})
		} else {
			l.ids[kept], l.first[kept] = l.ids[i], l.first[i]
			kept++
		}
	}
	l.ids, l.first = l.ids[:kept], l.first[:kept]
	return l
}

// identity returns 0, 1, ... n-1.
func identity(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// deliver sends l's ids to their buckets, and returns the route and the ids that
// arrive. Each sender's still ascend.
func (l *list) deliver(c *comm.Comm, bucketsOf func(ids []int64) []int) (r route, arrived []int64, err error) {
	assigned := bucketsOf(l.ids)
	sortkernels.GetSortWithIdx2Function[int, int64, int]()(assigned, l.ids, l.first)
	r = route{c: c.Library(), counts: CountPerBucket(assigned, c.Size())}
	if r.senders, err = FindSenders(c, r.counts, sortkernels.GetSortFunction[int]()); err != nil {
		return r, nil, err
	}
	if r.received, err = CountFromSenders(c, r.counts, r.senders); err != nil {
		return r, nil, err
	}
	arrived, err = BucketIDs(c, l.ids, r.counts, r.senders, r.received)
	return r, arrived, err
}

// sources returns the answers to l's ids in the caller's order.
func (l *list) sources(r route, answers []schedule.Source) ([]schedule.Source, error) {
	returned, err := answer(r, answers)
	if err != nil {
		return nil, err
	}
	sources := make([]schedule.Source, len(l.ids)+len(l.repeats))
	for i, place := range l.first {
		sources[place] = returned[i]
	}
	for _, repeat := range l.repeats {
		sources[repeat[0]] = sources[repeat[1]]
	}
	return sources, nil
}
