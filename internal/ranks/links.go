package ranks

import "github.com/lanesort/lanesort/comm"

// Links are a rank's part of a schedule that all ranks know already, so that building
// it takes no message. Each wanted place has at most one source.
type Links struct {
	Owned, Wanted int // the lengths of the two arrays

	Route  Route // of a gather, with its parts in order of rank
	Served []int // the place in the owned array of each element that goes out
	Slots  []int // the place in the wanted array of each that comes in
}

// A Linker makes a schedule S of links, on a [Private] view. Package schedule exports
// one through package inner.
type Linker[S any] func(c *comm.Comm, l Links) S

// A Planner is the unchecked form of schedule.New, on a [Private] view, for sources that
// are known to exist. Package schedule exports one too.
type Planner[S, Source any] func(c *comm.Comm, owned int, sources []Source) (S, error)
