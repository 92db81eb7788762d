// Package plan builds and runs the schedules that package schedule exports. A
// schedule.Schedule is a [Plan] with other methods, so the packages that build one convert it.
package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// A Plan is one rank's part of a schedule.
type Plan struct {
	comm    *comm.Comm // a private view
	journal *journal.Journal
	number  uint64 // of the call that built it, which is its name
	digest  uint64 // tells it from the plans of other communicators too

	owned, wanted int
	serves        []link // into the owned array, by ascending rank
	wants         []link // into the wanted array, likewise
	oneArray      bool   // whether the two may be the same

	// These are left from steps that have ended, so that the next need not allocate.
	calls map[uint64]*journal.Call // by digest
	idle  []*Step
	spare []section
}

// newPlan returns a plan with no links. The ranks must be in the collective that builds it.
func newPlan(c *comm.Comm, owned, wanted int) *Plan {
	j := ranks.JournalOf(c)
	number := j.Progress().Count
	return &Plan{
		comm: c, journal: j, number: number, digest: journal.Mix(journal.Mix(0, j.ID()), number),
		owned: owned, wanted: wanted, calls: map[uint64]*journal.Call{},
	}
}

// Owned returns the number of ids in the owned array.
func (p *Plan) Owned() int { return p.owned }

// Wanted returns the number of ids in the wanted array.
func (p *Plan) Wanted() int { return p.wanted }

func (p *Plan) String() string { return fmt.Sprint("schedule ", p.number) }

// open starts a collective on p, which all ranks must name.
func (p *Plan) open(name string, problem error, facts ...ranks.Fact) error {
	_, err := ranks.Open(p.comm, name, problem, append(facts, ranks.Does("uses %v", p))...)
	return err
}
