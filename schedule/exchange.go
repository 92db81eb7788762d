package schedule

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/comm"
)

// Number is a type that [Scatter] can combine with every operation.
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
//
// Replace takes any type without pointers. The others take the types that a
// [comm.Op] can combine: numbers, complex ones too, and vectors such as [3]float64.
func Scatter[T any](s *Schedule, wanted, owned []T, op comm.Op) error {
	return BeginScatter(s, op, Field[T]{Owned: owned, Wanted: wanted}).End()
}

// BeginGather starts a [Gather] of any number of fields, which travel in one
// message for each pair of ranks. Until the step has ended, their owned arrays
// may only be read, and their wanted arrays must be left alone.
func BeginGather[T any](s *Schedule, fields ...Field[T]) Step {
	return beginTyped(s.newGather(), fields)
}

// BeginScatter starts a [Scatter] of any number of fields. Until the step has
// ended, their wanted arrays may only be read. Their owned arrays are free to
// use: contributions are combined into them only by End.
func BeginScatter[T any](s *Schedule, op comm.Op, fields ...Field[T]) Step {
	return beginTyped(s.newScatter(op), fields)
}

// BeginGather is the function [BeginGather] for fields that may differ in type. All
// ranks must list the same types in the same order. A Field is allocated when it is put
// in an interface, so make the list once, or of pointers, and use it at every step.
func (s *Schedule) BeginGather(fields ...AnyField) Step { return s.newGather().begin(fields) }

// BeginScatter is the function [BeginScatter] for fields that may differ in type,
// as in [Schedule.BeginGather].
func (s *Schedule) BeginScatter(op comm.Op, fields ...AnyField) Step {
	return s.newScatter(op).begin(fields)
}

// A Step is a gather or scatter that is under way. It must be ended. Several
// may be under way at once.
type Step struct {
	step   *step
	serial int
}

// End waits for the step and completes it. It returns any error, those in the
// arguments of its beginning included.
func (s Step) End() error {
	if !s.underWay() {
		return errors.New("schedule: End of a step that is not under way")
	}
	if err := s.step.end(); err != nil {
		return fmt.Errorf("schedule: %w", err)
	}
	return nil
}

// Test reports whether End would return without waiting. Call it now and then
// during a long computation: MPI moves large messages only when asked.
func (s Step) Test() bool { return !s.underWay() || s.step.test() }

func (s Step) underWay() bool { return s.step != nil && s.step.serial == s.serial }
