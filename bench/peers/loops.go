//go:build peers

package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/schedule"
)

// A loop has random references into a block-distributed array, localized.
type loop struct {
	c       *comm.Comm
	m       *datamap.Map
	globals []int64
	locals  []int
	s       *schedule.Schedule
	x, y    []float64 // the array with its ghosts, and a value for each reference
}

// localize times Localize, and checks its result.
func (l *loop) localize() (time.Duration, error) {
	var err error
	if l.m, err = datamap.Block(l.c, int64(l.c.Size())*idsPerRank); err != nil {
		return 0, err
	}
	elapsed, err := slowest(l.c, func() (err error) {
		l.locals, l.s, err = l.m.Localize(l.globals)
		return err
	})
	if err != nil {
		return 0, err
	}
	l.x, l.y = make([]float64, l.m.Len()+l.s.Wanted()), make([]float64, len(l.globals))
	for i := range l.m.Len() {
		l.x[i] = float64(l.m.Global(i))
	}
	if err := l.gatherAll(); err != nil || slices.EqualFunc(l.y, l.globals, func(y float64, g int64) bool { return y == float64(g) }) {
		return elapsed, err
	}
	return 0, race.ErrWrong
}

func (l *loop) gatherGhosts() error { return schedule.Gather(l.s, l.x[:idsPerRank], l.x[idsPerRank:]) }

func (l *loop) scatterGhosts() error {
	return schedule.Scatter(l.s, l.x[idsPerRank:], l.x[:idsPerRank], comm.Sum)
}

// gatherAll and scatterAll do the work of a VecScatter over all references.
func (l *loop) gatherAll() error {
	err := l.gatherGhosts()
	x, y := l.x, l.y
	for i, local := range l.locals {
		y[i] = x[local]
	}
	return err
}

func (l *loop) scatterAll() error {
	x, y := l.x, l.y
	clear(x[idsPerRank:])
	for i, local := range l.locals {
		x[local] += y[i]
	}
	return l.scatterGhosts()
}

func (l *loop) references() []int64 { return l.globals }

func (l *loop) ghosts() []int64 {
	remote := slices.DeleteFunc(slices.Clone(l.globals), func(g int64) bool { return g/idsPerRank == int64(l.c.Rank()) })
	slices.Sort(remote)
	return slices.Compact(remote)
}

// steady returns the time of a step, once one has run.
func steady(c *comm.Comm, step func() error) (time.Duration, error) {
	const steps = 10
	if err := step(); err != nil {
		return 0, err
	}
	elapsed, err := slowest(c, func() (err error) {
		for i := 0; i < steps && err == nil; i++ {
			err = step()
		}
		return err
	})
	return elapsed / steps, err
}

// besidePetsc returns a comparison with fresh references in each round.
func besidePetsc(c *comm.Comm, name string, ours, peer func(*loop) (time.Duration, error)) comparison {
	return comparison{name: name, start: func(r *rand.Rand) (harness.Contest, error) {
		l := &loop{c: c, globals: make([]int64, idsPerRank)}
		deal := func() error {
			for i := range l.globals {
				l.globals[i] = r.Int64N(int64(c.Size()) * idsPerRank)
			}
			return nil
		}
		timeOurs := func() (time.Duration, error) { return ours(l) }
		timePeer := func() (time.Duration, error) { return peer(l) }
		return versus(c, idsPerRank, deal, timeOurs, "PETSc", timePeer), nil
	}}
}

func loopComparisons(c *comm.Comm) []comparison {
	setUp := besidePetsc(c, "localize/random", (*loop).localize, func(l *loop) (time.Duration, error) {
		return withVecScatter(c, idsPerRank, l.globals, func(_ *vecScatter, setUp time.Duration) (time.Duration, error) { return setUp, nil })
	})
	step := func(name string, ours func(*loop) error, wanted func(*loop) []int64, peer func(*vecScatter) error) comparison {
		timeOurs := func(l *loop) (time.Duration, error) {
			if _, err := l.localize(); err != nil {
				return 0, err
			}
			return steady(c, func() error { return ours(l) })
		}
		timePeer := func(l *loop) (time.Duration, error) {
			return withVecScatter(c, idsPerRank, wanted(l), func(v *vecScatter, _ time.Duration) (time.Duration, error) {
				return steady(c, func() error { return peer(v) })
			})
		}
		return besidePetsc(c, name, timeOurs, timePeer)
	}
	return []comparison{
		setUp,
		step("gather/references", (*loop).gatherAll, (*loop).references, (*vecScatter).gather),
		step("scatter/references", (*loop).scatterAll, (*loop).references, (*vecScatter).scatter),
		step("gather/ghosts", (*loop).gatherGhosts, (*loop).ghosts, (*vecScatter).gather),
		step("scatter/ghosts", (*loop).scatterGhosts, (*loop).ghosts, (*vecScatter).scatter),
	}
}
