// Package schedule runs reusable exchange plans between ranks.
//
// Each rank has an array that it owns, and one of values that it wants from
// anybody's owned array. A [Schedule] records where each wanted value lives. It
// is built once, usually by package dirdir or datamap or by [Push], and run at
// every step: [Gather] fetches the values, and [Scatter] sends contributions back.
//
// A value wanted twice travels once, contiguous runs are copied as runs, and a
// step allocates nothing once one like it has run. Large buffers are pooled, as
// those of the sorts are.
//
// Steps are collective, and all ranks must begin them in the same order. They
// spend no round on agreeing. A rank whose arguments are wrong writes nothing
// and gets an error, and so do the ranks that were to receive from it; the
// others finish normally, and the schedule stays usable.
//
// Each message says which call it belongs to. If ranks differ in the schedule, the
// direction, the operation, the types or the levels, or one is in another collective
// on that communicator, a rank gets the right values or an error that names both
// calls. Later calls on it may then fail too.
package schedule

import "github.com/lanesort/lanesort/internal/ranks/plan"

// A Schedule is one rank's part of an exchange plan. Like its communicator, it
// is for one goroutine at a time.
type Schedule plan.Plan

func (s *Schedule) asPlan() *plan.Plan { return (*plan.Plan)(s) }

// Owned returns the length of the owned array, for one value an id.
func (s *Schedule) Owned() int { return s.asPlan().Owned() }

// Wanted returns the length of the wanted array, for one value an id: that of
// a dirdir map's dst, of the ghost area after a datamap's Localize, or of what
// arrives after a [Push].
func (s *Schedule) Wanted() int { return s.asPlan().Wanted() }
