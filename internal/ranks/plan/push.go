package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// Push returns the plan whose gather sends element i to rank to[i]. It is collective.
func Push(c *comm.Comm, to []int) (*Plan, error) {
	f := scratch.OpenFrame()
	defer f.Close()
	destinations := scratch.Numbers[int32](f, len(to))
	c, err := ranks.Open(c, "schedule.Push", narrowRanks(destinations, to, c.Size()))
	if err != nil {
		return nil, err
	}
	served := ranks.GroupPositions[int](f, ranks.GroupBy(destinations, c.Size()))
	route, err := ranks.RouteTo(c, served.Counts)
	if err != nil {
		return nil, fmt.Errorf("schedule: %w", err)
	}
	p := newPlan(c, len(to), 0)
	p.serves = newLinks(route.Out, served.Data)
	for _, part := range route.In {
		p.wants = append(p.wants, link{rank: part.Rank, count: part.Count, places: places{{n: part.Count, start: p.wanted}}})
		p.wanted += part.Count
	}
	return p, nil
}

// narrowRanks copies the destinations of a push, unless one does not exist.
func narrowRanks(dst []int32, to []int, size int) error {
	for i, rank := range to {
		if rank < 0 || rank >= size {
			return fmt.Errorf("schedule: element %d is pushed to rank %d, of %d", i, rank, size)
		}
		dst[i] = int32(rank)
	}
	return nil
}
