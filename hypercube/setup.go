package hypercube

import (
	"fmt"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// A keyType says how the bits of a key are read.
type keyType struct {
	Bytes         int64
	Float, Signed bool
}

func keyTypeOf[K Key]() keyType {
	return keyType{int64(raw.Size[K]()), order.IsFloat[K](), order.IsSigned[K]()}
}

func (k keyType) String() string {
	kind := "uint"
	if k.Float {
		kind = "float"
	} else if k.Signed {
		kind = "int"
	}
	return fmt.Sprint(kind, 8*k.Bytes)
}

// A setup is what all ranks of a sort must have in common.
type setup struct {
	Keys               keyType
	IdxBytes           int64
	Stable, Descending bool
	Strategy           strategy
}

// setupOf describes a keys-only sort whose local sort has the given options.
func setupOf[K Key](local []sortkernels.Option) setup {
	return setup{Keys: keyTypeOf[K](), Descending: engine.Apply(local).Descending}
}

func (s setup) String() string {
	payload, direction := "", "ascending"
	if s.Stable {
		payload = fmt.Sprintf(" with %d-byte indices", s.IdxBytes)
	}
	if s.Descending {
		direction = "descending"
	}
	form := [...]string{
		sampledPivots: " in the classic form",
		givenPivots:   " in the classic form with given pivots",
	}[s.Strategy]
	return fmt.Sprintf("%v keys%s in %s order%s", s.Keys, payload, direction, form)
}

// newGroup returns the group of all ranks, once they have found that none has a
// problem with its arguments and all have the same setup.
func newGroup(c *comm.Comm, held int, mine setup, problem error) (*group, error) {
	start := time.Now()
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
	g := &group{Comm: c, meter: meter{lapStart: start}, descending: mine.Descending, held: make([]int64, c.Size())}
	for rank, r := range reports {
		if first := reports[0].Setup; r.Setup != first {
			return nil, &comm.RankError{Rank: rank, Err: fmt.Errorf("hypercube: it sorts %v, but rank 0 sorts %v", r.Setup, first)}
		}
		g.held[rank] = r.Held
	}
	g.shares = evenShares(sum(g.held), c.Size())
	g.lap(&g.stats.Setup)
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
