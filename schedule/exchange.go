package schedule

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/plan"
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
	return ScatterAny(s, wanted, owned, op)
}

// ScatterAny is [Scatter] for any type that op can combine, such as complex128 or
// [3]float64. With Replace, that is any type without pointers.
func ScatterAny[T any](s *Schedule, wanted, owned []T, op comm.Op) error {
	return beginTyped(s.asPlan().NewScatter(op), []Field[T]{{Owned: owned, Wanted: wanted}}).End()
}

// GatherRagged is [Gather] for elements that differ in length, such as strings or the
// rows of a sparse matrix. Element i is owned[offsets[i]:offsets[i+1]], so there is one
// offset more than [Schedule.Owned]. The result is laid out likewise, from offset 0.
// An element that no rank serves is empty.
//
// Unlike a step, it allocates its result, and starts with a round of agreement: bad
// arguments on one rank are an error on every rank.
func GatherRagged[T any](s *Schedule, owned []T, offsets []int) (wanted []T, wantedOffsets []int, err error) {
	return plan.GatherRagged(s.asPlan(), owned, offsets)
}

// BeginGather starts a [Gather] of any number of fields, which travel in one
// message for each pair of ranks. Until the step has ended, their owned arrays
// may only be read, and their wanted arrays must be left alone.
func BeginGather[T any](s *Schedule, fields ...Field[T]) Step {
	return beginTyped(s.asPlan().NewGather(), fields)
}

// BeginScatter starts a [Scatter] of any number of fields. Until the step has
// ended, their wanted arrays may only be read. Their owned arrays are free to
// use: contributions are combined into them only by End.
func BeginScatter[T Number](s *Schedule, op comm.Op, fields ...Field[T]) Step {
	return beginTyped(s.asPlan().NewScatter(op), fields)
}

// BeginGather is the function [BeginGather] for fields that may differ in type. All
// ranks must list the same types in the same order. A Field is allocated when it is put
// in an interface, so make the list once, or of pointers, and use it at every step.
func (s *Schedule) BeginGather(fields ...AnyField) Step { return begin(s.asPlan().NewGather(), fields) }

// BeginScatter is the function [BeginScatter] for fields that may differ in type,
// as in [Schedule.BeginGather]. It takes the types of [ScatterAny].
func (s *Schedule) BeginScatter(op comm.Op, fields ...AnyField) Step {
	return begin(s.asPlan().NewScatter(op), fields)
}

// beginTyped is begin for fields of one type, which need not be put in interfaces.
func beginTyped[T any](st *plan.Step, fields []Field[T]) Step {
	for i := range fields {
		fields[i].addTo(st, i)
	}
	return begin(st, nil)
}

func begin(st *plan.Step, fields []AnyField) Step {
	for i, field := range fields {
		if isNil(field) {
			st.Fail(fmt.Errorf("field %d is nil", i))
		} else {
			field.addTo(st, i)
		}
	}
	st.Begin()
	return Step{st, st.Serial()}
}

// A Step is a gather or scatter that is under way. It must be ended. Several
// may be under way at once.
type Step struct {
	step   *plan.Step
	serial int
}

// End waits for the step and completes it. It returns any error, those in the
// arguments of its beginning included.
func (s Step) End() error {
	if !s.underWay() {
		return errors.New("schedule: End of a step that is not under way")
	}
	if err := s.step.End(); err != nil {
		return fmt.Errorf("schedule: %w", err)
	}
	return nil
}

// Test reports whether End would return without waiting. Call it now and then
// during a long computation: MPI moves large messages only when asked.
func (s Step) Test() bool { return !s.underWay() || s.step.Test() }

func (s Step) underWay() bool { return s.step != nil && s.step.Serial() == s.serial }
