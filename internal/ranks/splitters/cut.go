package splitters

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// A Cut is a place in the order of all keys, given by what lies before it.
type Cut struct {
	Own          int   // how many of the caller's keys
	Keys, Weight int64 // of all ranks
}

// CutsAt returns the cuts that lie at the given positions of each rank's run, in memory
// that f lends. It takes one reduction.
func (r *Run[K]) CutsAt(c *comm.Comm, f *scratch.Frame, positions []int) ([]Cut, error) {
	n := len(positions)
	sums := scratch.Numbers[int64](f, 2*n)
	counts, weights := sums[:n], sums[n:]
	for i, position := range positions {
		counts[i] = int64(position)
		if r.Weights != nil {
			weights[i] = r.Weights[position]
		}
	}
	if r.Weights == nil {
		sums, weights = counts, counts
	}
	if err := comm.Allreduce(c, sums, comm.Sum); err != nil {
		return nil, err
	}
	cuts := scratch.Borrow[Cut](f, n)
	for i, position := range positions {
		cuts[i] = Cut{position, counts[i], weights[i]}
	}
	return cuts, nil
}
