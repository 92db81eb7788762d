package plan

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
)

// A Field is the two arrays of one quantity.
type Field[T any] struct {
	Owned, Wanted               []T
	Levels                      int
	OwnedByLevel, WantedByLevel bool
}

// An untyped is a valid Field's memory, with values of the given size.
type untyped struct {
	Field[byte]
	size int
}

// Add makes f the next field of a step that has not begun.
func Add[T any](st *Step, f Field[T]) {
	st.shapes = append(st.shapes, shape{scalar.LayoutOf[T](), f.Levels, f.Levels * raw.Size[T]()})
	if st.problem == nil {
		st.problem = f.load(st)
	}
}

func (f Field[T]) load(st *Step) error {
	if err := cmp.Or(checkCanTravel[T](), f.checkLengths(st.plan, len(st.fields))); err != nil {
		return err
	}
	u := untyped{Field[byte]{raw.Bytes(f.Owned), raw.Bytes(f.Wanted), f.Levels, f.OwnedByLevel, f.WantedByLevel}, raw.Size[T]()}
	st.fields = append(st.fields, u)

	if st.op == comm.Replace {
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

// checkLengths checks f as the i-th field of a step.
func (f Field[T]) checkLengths(p *Plan, i int) error {
	switch {
	case len(f.Owned)%f.Levels != 0 || len(f.Owned)/f.Levels != p.owned:
		return fmt.Errorf("owned has %d elements in field %d, not %d for each of %d ids", len(f.Owned), i, f.Levels, p.owned)
	case len(f.Wanted)%f.Levels != 0 || len(f.Wanted)/f.Levels != p.wanted:
		return fmt.Errorf("wanted has %d elements in field %d, not %d for each of %d ids", len(f.Wanted), i, f.Levels, p.wanted)
	default:
		return nil
	}
}

// checkApart returns an error if a step would read what it writes.
func (p *Plan) checkApart(fields []untyped) error {
	for i, f := range fields {
		for j, other := range fields {
			if !raw.Overlap(f.Owned, other.Wanted) {
				continue
			}
			isOneArray := i == j && &f.Owned[0] == &f.Wanted[0] && f.OwnedByLevel == f.WantedByLevel
			if !isOneArray || !p.oneArray {
				return fmt.Errorf("owned and wanted overlap, in fields %d and %d", i, j)
			}
		}
	}
	return nil
}
