package ranks

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// A Ragged is a column whose elements differ in length. Element i is
// Values[Offsets[i]:Offsets[i+1]].
type Ragged[T any] struct {
	Values  []T
	Offsets []int
}

// At returns element i.
func (r Ragged[T]) At(i int) []T { return r.Values[r.Offsets[i]:r.Offsets[i+1]] }

// Len returns the length of element i.
func (r Ragged[T]) Len(i int) int { return r.Offsets[i+1] - r.Offsets[i] }

// ForwardRagged is [Forward] for a ragged column, whose offsets start at 0.
func ForwardRagged[T any](c *comm.Comm, f *scratch.Frame, r Route, out Ragged[T]) (Ragged[T], error) {
	lengths := scratch.Borrow[int](f, len(out.Offsets)-1)
	for i := range lengths {
		lengths[i] = out.Len(i)
	}
	in := Ragged[T]{Offsets: scratch.Borrow[int](f, r.Arriving()+1)}
	if err := Move(c, r, lengths, in.Offsets[1:]); err != nil {
		return Ragged[T]{}, err
	}
	in.Offsets[0] = 0
	for i := 1; i < len(in.Offsets); i++ {
		in.Offsets[i] += in.Offsets[i-1]
	}
	var err error
	in.Values, err = Forward(c, f, Route{Out: valueParts(r.Out, out.Offsets), In: valueParts(r.In, in.Offsets)}, out.Values)
	return in, err
}

// valueParts turns parts that count elements into parts that count their values.
func valueParts(parts []Part, offsets []int) (values []Part) {
	for _, p := range parts {
		if count := offsets[p.Count] - offsets[0]; count > 0 {
			values = append(values, Part{p.Rank, count})
		}
		offsets = offsets[p.Count:]
	}
	return values
}
