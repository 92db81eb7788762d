package hypercube

import (
	"fmt"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// A setup is what all ranks of a sort must have in common.
type setup struct {
	Keys               order.Type
	IdxBytes           int64
	Stable, Descending bool
	Strategy           strategy
}

// setupOf describes a keys-only sort whose local sort has the given options.
func setupOf[K Key](local []sortkernels.Option) setup {
	return setup{Keys: order.TypeOf[K](), Descending: engine.Apply(local).Descending}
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
// problem with its arguments and all have the same setup and further facts.
func newGroup(c *comm.Comm, held int, mine setup, problem error, facts ...ranks.Fact) (*group, error) {
	g := &group{meter: meter{lapStart: time.Now()}, descending: mine.Descending}
	var err error
	name := "hypercube.Sort"
	if mine.Stable {
		name = "hypercube.SortWithIdx"
	}
	facts = slices.Insert(facts, 0, ranks.Does("sorts %v", mine))
	if g.Comm, err = ranks.Open(c, name, problem, facts...); err != nil {
		return nil, err
	}
	if g.held, err = ranks.Counts(g.Comm, held); err != nil {
		return nil, fmt.Errorf("hypercube: %w", err)
	}
	g.shares = ranks.EvenShares(ranks.Sum(g.held), c.Size())
	g.lap(&g.stats.Setup)
	return g, nil
}
