//go:build peers

package main

import (
	"math/rand/v2"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/schedule"
)

// A reordering is two ways to bring an array into the order of its keys.
type reordering struct {
	c                *comm.Comm
	keys, movedKeys  []uint64
	positions, moved []int64
}

func orderRow(c *comm.Comm) row {
	return row{name: "hypercube/order", target: everywhere(0.7), start: func(r *rand.Rand) (contest, error) {
		const n = keysPerRank
		o := reordering{c, make([]uint64, n), make([]uint64, n), make([]int64, n), make([]int64, n)}
		for i := range o.positions {
			o.positions[i] = int64(c.Rank()*n + i)
		}
		source := race.Generated[uint64](workload.Uniform, r)
		return versus(n, func() error { return source(o.keys) }, o.orderAndGather, "SortWithIdx", o.sortWithIdx), nil
	}}
}

func (o reordering) orderAndGather() (time.Duration, error) {
	o.copyInput() // so that both sides start with the same in cache
	var s *schedule.Schedule
	elapsed, err := together(o.c, func() (err error) {
		if s, err = hypercube.Order(o.c, []orderby.Column{orderby.Numbers(o.keys)}); err != nil {
			return err
		}
		return schedule.Gather(s, o.positions, o.moved)
	})
	if err != nil {
		return 0, err
	}
	if err := schedule.Gather(s, o.keys, o.movedKeys); err != nil {
		return 0, err
	}
	return elapsed, o.verify(o.movedKeys, o.moved)
}

func (o reordering) sortWithIdx() (time.Duration, error) {
	o.copyInput()
	var keys []uint64
	var positions []int64
	elapsed, err := together(o.c, func() (err error) {
		keys, positions, err = hypercube.SortWithIdx(o.c, o.movedKeys, o.moved)
		return err
	})
	if err != nil {
		return 0, err
	}
	return elapsed, o.verify(keys, positions)
}

func (o reordering) copyInput() {
	copy(o.movedKeys, o.keys)
	copy(o.moved, o.positions)
}

func (o reordering) verify(keys []uint64, positions []int64) error {
	return sortcases.VerifyWithIdx(o.c, keys, positions, workload.FingerprintPairs(o.keys, o.positions))
}
