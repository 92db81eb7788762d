//go:build peers

package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/schedule"
)

const idsPerRank = 1_000_000

func converted[To constraints.Integer](ids []int64) []To {
	to := make([]To, len(ids))
	for i, id := range ids {
		to[i] = To(id)
	}
	return to
}

// A decomposition returns the n ids that a rank holds, and the n that it wants.
// All ranks pass the same seed.
type decomposition func(c *comm.Comm, n int, seed uint64) (src, dst []int64)

// ordered goes from blocks to a cyclic distribution.
func ordered(c *comm.Comm, n int, _ uint64) (src, dst []int64) {
	for i := range n {
		src, dst = append(src, int64(c.Rank()*n+i)), append(dst, int64(i*c.Size()+c.Rank()))
	}
	return src, dst
}

// shuffled goes from one random deal of the ids to another.
func shuffled(c *comm.Comm, n int, seed uint64) (src, dst []int64) {
	random := rand.New(rand.NewPCG(seed, 0))
	deal := func() []int64 {
		ids := make([]int64, n)
		for i, id := range random.Perm(n * c.Size())[c.Rank()*n:][:n] {
			ids[i] = int64(id)
		}
		return ids
	}
	return deal(), deal()
}

// sparse is shuffled, with the ids spread over all that Zoltan's type holds.
func sparse(c *comm.Comm, n int, seed uint64) (src, dst []int64) {
	src, dst = shuffled(c, n, seed)
	for _, ids := range [][]int64{src, dst} {
		for i, id := range ids {
			ids[i] = int64(uint32(id) * 0x9e3779b1)
		}
	}
	return src, dst
}

// timeNewMap times NewMap, and checks its schedule.
func timeNewMap(c *comm.Comm, src, dst []int64) (time.Duration, error) {
	var s *schedule.Schedule
	elapsed, err := slowest(c, func() (err error) {
		s, err = dirdir.NewMap(c, src, dst)
		return err
	})
	if err != nil {
		return 0, err
	}
	got := make([]int64, len(dst))
	if err := schedule.Gather(s, src, got); err != nil || slices.Equal(got, dst) {
		return elapsed, err
	}
	return 0, race.ErrWrong
}

func directoryComparisons(c *comm.Comm, seed uint64) []comparison {
	besideZoltan := func(name string, d decomposition) comparison {
		return comparison{name: "newmap/" + name, start: func(*rand.Rand) (harness.Contest, error) {
			seeds := rand.New(rand.NewPCG(seed, 0)) // the same on all ranks
			var src, dst []int64
			deal := func() error {
				src, dst = d(c, idsPerRank, seeds.Uint64())
				return nil
			}
			ours := func() (time.Duration, error) { return timeNewMap(c, src, dst) }
			peer := func() (time.Duration, error) { return timeZoltan(c, src, dst) }
			return versus(c, idsPerRank, deal, ours, "Zoltan", peer), nil
		}}
	}
	return []comparison{besideZoltan("ordered", ordered), besideZoltan("shuffled", shuffled), besideZoltan("sparse", sparse)}
}
