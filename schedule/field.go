package schedule

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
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
	// addTo checks the field, and makes it the step's next.
	addTo(st *step) error
}

// isNil also finds a nil pointer, through which a call of addTo would panic.
func isNil(f AnyField) bool {
	v := reflect.ValueOf(f)
	return f == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

// An untyped is a valid Field's memory, with values of the given size.
type untyped struct {
	Field[byte]
	size int
}

func (f Field[T]) addTo(st *step) error {
	if err := checkCanTravel[T](); err != nil {
		return err
	}
	f.Levels = cmp.Or(f.Levels, 1)
	if err := f.checkShape(st.schedule, len(st.fields)); err != nil {
		return err
	}
	u := untyped{Field[byte]{raw.Bytes(f.Owned), raw.Bytes(f.Wanted), f.Levels, f.OwnedOrder, f.WantedOrder}, raw.Size[T]()}
	st.fields = append(st.fields, u)

	if st.op == gathering || st.op == comm.Replace {
		if u.size > 0 {
			load(st, u, replacing[T])
		}
		return nil
	}
	kind, err := scalar.Of[T](st.op == comm.Min || st.op == comm.Max)
	if err == nil {
		loadNumbers(st, u, kind)
	}
	return err
}

func checkCanTravel[T any]() error {
	if raw.HasPointers[T]() {
		return fmt.Errorf("a %T holds pointers, which cannot cross ranks", []T(nil))
	}
	return nil
}

// checkShape checks f as the i-th field of a step.
func (f Field[T]) checkShape(s *Schedule, i int) error {
	switch {
	case f.Levels < 0 || !f.OwnedOrder.isValid() || !f.WantedOrder.isValid():
		return fmt.Errorf("field %d has %d levels, in orders %d and %d", i, f.Levels, f.OwnedOrder, f.WantedOrder)
	case len(f.Owned)%f.Levels != 0 || len(f.Owned)/f.Levels != s.owned:
		return fmt.Errorf("owned has %d elements in field %d, not %d for each of %d ids", len(f.Owned), i, f.Levels, s.owned)
	case len(f.Wanted)%f.Levels != 0 || len(f.Wanted)/f.Levels != s.wanted:
		return fmt.Errorf("wanted has %d elements in field %d, not %d for each of %d ids", len(f.Wanted), i, f.Levels, s.wanted)
	default:
		return nil
	}
}

// checkApart returns an error if a step would read what it writes.
func (s *Schedule) checkApart(fields []untyped) error {
	for i, f := range fields {
		for j, other := range fields {
			if !raw.Overlap(f.Owned, other.Wanted) {
				continue
			}
			isOneArray := i == j && &f.Owned[0] == &f.Wanted[0] && f.OwnedOrder == f.WantedOrder
			if !isOneArray || !s.oneArray {
				return fmt.Errorf("owned and wanted overlap, in fields %d and %d", i, j)
			}
		}
	}
	return nil
}
