package schedule

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/plan"
)

// A Source is a place in some rank's owned array.
type Source struct{ Rank, Position int }

// Nobody is the rank of a value that no rank has. Steps leave its place alone.
const Nobody = -1

// New returns the schedule for an owned array of the given length, and a wanted
// one whose i-th value comes from sources[i]. It is collective. A source that
// does not exist is an error on every rank.
func New(c *comm.Comm, owned int, sources []Source) (*Schedule, error) {
	return built(plan.New(c, owned, sources))
}

// Push returns the schedule whose [Gather] sends the caller's element i to rank
// to[i]. The wanted array holds what arrives, in order of rank and then of position,
// and [Schedule.Wanted] is its length.
//
// Push is collective. A rank that does not exist is an error on every rank.
func Push(c *comm.Comm, to []int) (*Schedule, error) {
	return built(plan.Push(c, to))
}

// A Layout says where in a caller's own memory the ids lie. The zero Layout
// leaves a side as it is.
type Layout struct {
	Len int   // of the array, which may have gaps
	At  []int // At[i] is the index of the i-th id
}

// Rearranged returns a schedule like s for arrays with other layouts, as with
// halos, padding or blocking. It is collective. If the two layouts are equally
// long and share no index, one array may be both owned and wanted.
func (s *Schedule) Rearranged(owned, wanted Layout) (*Schedule, error) {
	return built(s.asPlan().Rearranged(plan.Layout(owned), plan.Layout(wanted)))
}

func built(p *plan.Plan, err error) (*Schedule, error) { return (*Schedule)(p), err }
