package schedule_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/schedule"
)

func TestTheManualsLoops(t *testing.T) {
	const seed = 1
	program := func(c *comm.Comm) error { return cmp.Or(timeSteps(c), irregularLoops(c)) }
	err := local.Run(4, func(c *comm.Comm) error {
		return program(comm.New(commtest.Delay(c.Space(), time.Millisecond, seed)))
	})
	if err != nil {
		t.Error(err)
	}
}

// timeSteps passes values round a ring, and adds one at each rank.
func timeSteps(c *comm.Comm) error {
	const steps = 3
	src, dst := []int64{int64(c.Rank())}, []int64{int64((c.Rank() + 1) % c.Size())}
	compute := func(owned, wanted []float64) { owned[0] = wanted[0] + 1 }
	s, err := dirdir.NewMap(c, src, dst)
	if err != nil {
		return err
	}
	owned, wanted := make([]float64, len(src)), make([]float64, len(dst))
	for range steps {
		compute(owned, wanted)
		if err := schedule.Gather(s, owned, wanted); err != nil {
			return err
		}
	}

	cells, halo, next := wanted, []float64{0}, []float64{0}
	computeInterior := func(next, cells []float64) { next[0] = cells[0] }
	computeRim := func(next, _, halo []float64) { next[0] += halo[0] }
	step := schedule.BeginGather(s, schedule.Field[float64]{Owned: cells, Wanted: halo})
	computeInterior(next, cells)
	if err := step.End(); err != nil {
		return err
	}
	computeRim(next, cells, halo)
	return same(next, []float64{2 * steps})
}

// irregularLoops has every rank refer to element 0, which starts at 1.
func irregularLoops(c *comm.Comm) error {
	m, err := datamap.Block(c, int64(c.Size()))
	if err != nil {
		return err
	}
	index, y := []int64{0}, []float64{0}
	locals, s, err := m.Localize(index)
	if err != nil {
		return err
	}
	x := make([]float64, m.Len()+s.Wanted())
	owned, ghosts := x[:m.Len()], x[m.Len():]
	for i := range owned {
		owned[i] = float64(1 + m.Global(i))
	}

	if err := schedule.Gather(s, owned, ghosts); err != nil {
		return err
	}
	for i, j := range locals {
		y[i] = -x[j]
	}

	clear(ghosts)
	for i, j := range locals {
		x[j] += y[i]
	}
	if err := schedule.Scatter(s, ghosts, owned, comm.Sum); err != nil {
		return err
	}
	return same(owned, []float64{-3, 2, 3, 4}[c.Rank():][:1])
}
