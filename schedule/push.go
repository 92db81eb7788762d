package schedule

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// Push returns the schedule whose [Gather] sends the caller's element i to rank
// to[i]. The wanted array holds what arrives, in order of rank and then of position,
// and [Schedule.Wanted] is its length.
//
// Push is collective. A rank that does not exist is an error on every rank.
func Push(c *comm.Comm, to []int) (*Schedule, error) {
	counts, problem := countDestinations(to, c.Size())
	c, err := ranks.Open(c, "schedule.Push", problem)
	if err != nil {
		return nil, err
	}
	route, err := ranks.RouteTo(c, counts)
	if err != nil {
		return nil, fmt.Errorf("schedule: %w", err)
	}

	f := scratch.OpenFrame()
	defer f.Close()
	served, cursors := scratch.Borrow[int](f, len(to)), ranks.Starts(counts)
	for i, rank := range to {
		served[cursors[rank]] = i
		cursors[rank]++
	}
	s := &Schedule{comm: c, owned: len(to), serves: newLinks(route.Out, served)}
	for _, p := range route.In {
		s.wants = append(s.wants, link{rank: p.Rank, count: p.Count, places: places{{n: p.Count, start: s.wanted}}})
		s.wanted += p.Count
	}
	return s, nil
}

func countDestinations(to []int, size int) ([]int, error) {
	counts := make([]int, size)
	for i, rank := range to {
		if rank < 0 || rank >= size {
			return nil, fmt.Errorf("schedule: element %d is pushed to rank %d, of %d", i, rank, size)
		}
		counts[rank]++
	}
	return counts, nil
}
