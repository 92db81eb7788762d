package main

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/schedule"
)

// A system is one rank's rows of A x = rhs. The entries of its i-th row are those
// from offsets[i] to offsets[i+1].
type system struct {
	rows    *datamap.Map
	offsets []int
	columns []int64 // global
	values  []float64
	rhs     []float64
}

// repartition returns the system in which the caller's i-th row is on rank to[i].
func (s *system) repartition(c *comm.Comm, to []int) (*system, error) {
	push, err := schedule.Push(c, to)
	if err != nil {
		return nil, err
	}
	moved := &system{rhs: make([]float64, push.Wanted())}
	if moved.columns, moved.offsets, err = schedule.GatherRagged(push, s.columns, s.offsets); err != nil {
		return nil, err
	}
	if moved.values, _, err = schedule.GatherRagged(push, s.values, s.offsets); err != nil {
		return nil, err
	}

	// Rows keep their global numbers, so the columns that refer to them need not change.
	numbers := schedule.Field[int64]{Owned: make([]int64, push.Owned()), Wanted: make([]int64, push.Wanted())}
	for i := range numbers.Owned {
		numbers.Owned[i] = s.rows.Global(i)
	}
	if err := push.BeginGather(numbers, schedule.Field[float64]{Owned: s.rhs, Wanted: moved.rhs}).End(); err != nil {
		return nil, err
	}
	moved.rows, err = datamap.Irregular(c, s.rows.GlobalLen(), numbers.Wanted)
	return moved, err
}
