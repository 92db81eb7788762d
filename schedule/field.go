package schedule

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/lanesort/lanesort/internal/ranks/plan"
)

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

func (o Order) isValid() bool { return o == ByID || o == ByLevel }

// An AnyField is a [Field] of any type, or a pointer to one. Nil is a wrong argument.
type AnyField interface {
	// addTo makes the field number i of a step.
	addTo(st *plan.Step, i int)
}

// isNil also finds a nil pointer, through which a call of addTo would panic.
func isNil(f AnyField) bool {
	v := reflect.ValueOf(f)
	return f == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

func (f Field[T]) addTo(st *plan.Step, i int) {
	if f.Levels < 0 || !f.OwnedOrder.isValid() || !f.WantedOrder.isValid() {
		st.Fail(fmt.Errorf("field %d has %d levels, in orders %d and %d", i, f.Levels, f.OwnedOrder, f.WantedOrder))
	}
	plan.Add(st, &plan.Field[T]{
		Owned: f.Owned, Wanted: f.Wanted, Levels: cmp.Or(f.Levels, 1),
		OwnedByLevel: f.OwnedOrder == ByLevel, WantedByLevel: f.WantedOrder == ByLevel,
	})
}
