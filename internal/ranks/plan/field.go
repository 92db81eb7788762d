package plan

import (
	"fmt"
	"math/bits"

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
func Add[T any](st *Step, f *Field[T]) {
	st.shapes = append(st.shapes, shape{scalar.LayoutOf[T](), f.Levels})
	st.bytesPerID += int64(f.Levels) * int64(raw.Size[T]())
	if st.problem == nil {
		st.problem = f.load(st)
	}
}

func (f *Field[T]) load(st *Step) error {
	if err := checkCanTravel[T](); err != nil {
		return err
	}
	if err := f.checkLengths(st.plan, len(st.fields)); err != nil {
		return err
	}
	st.fields = append(st.fields, untyped{Field[byte]{raw.Bytes(f.Owned), raw.Bytes(f.Wanted), f.Levels, f.OwnedByLevel, f.WantedByLevel}, raw.Size[T]()})
	u := &st.fields[len(st.fields)-1]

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
func (f *Field[T]) checkLengths(p *Plan, i int) error {
	switch {
	case !isProduct(len(f.Owned), f.Levels, p.owned):
		return fmt.Errorf("owned has %d elements in field %d, not %d for each of %d ids", len(f.Owned), i, f.Levels, p.owned)
	case !isProduct(len(f.Wanted), f.Levels, p.wanted):
		return fmt.Errorf("wanted has %d elements in field %d, not %d for each of %d ids", len(f.Wanted), i, f.Levels, p.wanted)
	default:
		return nil
	}
}

// isProduct reports whether n is a times b, which may overflow.
func isProduct(n, a, b int) bool {
	high, low := bits.Mul(uint(a), uint(b))
	return high == 0 && low == uint(n)
}

// checkApart returns an error if a step would read what it writes.
func (p *Plan) checkApart(fields []untyped) error {
	for i := range fields {
		for j := range fields {
			f := &fields[i]
			if !raw.Overlap(f.Owned, fields[j].Wanted) {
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
