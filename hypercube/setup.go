package hypercube

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/raw"
)

// A setup is what all ranks of a sort must have in common.
type setup struct {
	KeyBytes, IdxBytes int64
	Float, Signed      bool
	Stable, Descending bool
}

// setupOf describes a keys-only sort that ends with the given local sort.
func setupOf[K Key](sort func([]K)) setup {
	// The local sort's options are opaque, but its direction is plain to see.
	probe := []K{0, 1}
	sort(probe)
	return setup{
		KeyBytes: int64(raw.Size[K]()), Float: order.IsFloat[K](), Signed: order.IsSigned[K](),
		Descending: probe[0] == 1,
	}
}

func (s setup) String() string {
	kind, payload, direction := "uint", "", "ascending"
	if s.Float {
		kind = "float"
	} else if s.Signed {
		kind = "int"
	}
	if s.Stable {
		payload = fmt.Sprintf(" with %d-byte indices", s.IdxBytes)
	}
	if s.Descending {
		direction = "descending"
	}
	return fmt.Sprintf("%s%d keys%s in %s order", kind, 8*s.KeyBytes, payload, direction)
}

// newGroup returns the group of all ranks, once they have found that none has a
// problem with its arguments and all have the same setup.
func newGroup(c *comm.Comm, held int, mine setup, problem error) (*group, error) {
	if err := c.Agree(problem); err != nil {
		return nil, err
	}
	c = c.Library()
	type report struct {
		Held  int64
		Setup setup
	}
	reports := make([]report, c.Size())
	if err := comm.Allgather(c, []report{{int64(held), mine}}, reports); err != nil {
		return nil, fmt.Errorf("hypercube: %w", err)
	}
	g := &group{Comm: c, descending: mine.Descending, held: make([]int64, c.Size())}
	for rank, r := range reports {
		if first := reports[0].Setup; r.Setup != first {
			return nil, &comm.RankError{Rank: rank, Err: fmt.Errorf("hypercube: it sorts %v, but rank 0 sorts %v", r.Setup, first)}
		}
		g.held[rank] = r.Held
	}
	g.shares = evenShares(sum(g.held), c.Size())
	return g, nil
}

func evenShares(n int64, ranks int) []int64 {
	shares := make([]int64, ranks)
	for rank := range shares {
		shares[rank] = n / int64(ranks)
		if int64(rank) < n%int64(ranks) {
			shares[rank]++
		}
	}
	return shares
}
