package schedule

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/comm"
)

// Number is a type that [Scatter] can combine.
type Number = comm.Number

// Gather sets each wanted value from its source. T must not hold pointers, and
// the two slices must not overlap, unless [Schedule.Rearranged] allows it.
func Gather[T any](s *Schedule, owned, wanted []T) error {
	return BeginGather(s, Field[T]{Owned: owned, Wanted: wanted}).End()
}

// Scatter combines each wanted value into its source, with [comm.Sum], Prod,
// Min, Max or Replace. Contributions are taken in order of rank and then of
// position, not of arrival, so floating-point results repeat from run to run.
// Those of another rank to one place are combined with each other first.
func Scatter[T Number](s *Schedule, wanted, owned []T, op comm.Op) error {
	return BeginScatter(s, op, Field[T]{Owned: owned, Wanted: wanted}).End()
}

// A Field is the two arrays of one quantity.
type Field[T any] struct {
	Owned, Wanted []T
	// Levels is the number of values for each id, the same on all ranks. 0 means 1.
	Levels                  int
	OwnedOrder, WantedOrder Order
}

// An Order is a way to store several values for each of n ids.
type Order int

// The orders.
const (
	ByID    Order = iota // level l of id i is at i*Levels + l
	ByLevel              // it is at l*n + i
)

// BeginGather starts a [Gather] of any number of fields, which travel in one
// message for each pair of ranks. Until the step has ended, their owned arrays
// may only be read, and their wanted arrays must be left alone.
func BeginGather[T any](s *Schedule, fields ...Field[T]) Step {
	st := idleStep[T](s, gathering)
	if st.merger.one == nil {
		st.merger = replacing[T]()
	}
	return st.begin(fields, nil)
}

// BeginScatter starts a [Scatter] of any number of fields. Until the step has
// ended, their wanted arrays may only be read. Their owned arrays are free to
// use: contributions are combined into them only by End.
func BeginScatter[T Number](s *Schedule, op comm.Op, fields ...Field[T]) Step {
	var problem error
	if op < comm.Sum || op > comm.Replace {
		op, problem = comm.Sum, fmt.Errorf("%v is not Sum, Prod, Min, Max or Replace", op)
	}
	st := idleStep[T](s, op)
	if st.merger.one == nil {
		st.merger = combining[T](op)
	}
	return st.begin(fields, problem)
}

// A Step is a gather or scatter that is under way. It must be ended. Several
// may be under way at once.
type Step struct {
	stepper stepper
	serial  int
}

// End waits for the step and completes it. It returns any error, those in the
// arguments of its beginning included.
func (s Step) End() error {
	if !s.underWay() {
		return errors.New("schedule: End of a step that is not under way")
	}
	if err := s.stepper.end(); err != nil {
		return fmt.Errorf("schedule: %w", err)
	}
	return nil
}

// Test reports whether End would return without waiting. Call it now and then
// during a long computation: MPI moves large messages only when asked.
func (s Step) Test() bool { return !s.underWay() || s.stepper.test() }

func (s Step) underWay() bool { return s.stepper != nil && s.stepper.current() == s.serial }
