//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/exp/constraints"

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

// clustered is shuffled, with the ids in tight groups that lie far apart.
func clustered(c *comm.Comm, n int, seed uint64) (src, dst []int64) {
	src, dst = shuffled(c, n, seed)
	for _, ids := range [][]int64{src, dst} {
		for i, id := range ids {
			ids[i] = id/7 + 1<<(30+id%7*5)
		}
	}
	return src, dst
}

// timeNewMap times NewMap, and checks its schedule.
func timeNewMap(c *comm.Comm, src, dst []int64) (time.Duration, error) {
	var s *schedule.Schedule
	elapsed, err := together(c, func() (err error) {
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

// directoryRows takes a source of seeds that is the same on all ranks.
func directoryRows(c *comm.Comm, seeds *rand.Rand) []row {
	besideZoltan := func(name string, d decomposition) row {
		return row{name: "newmap/" + name, target: everywhere(10), start: func(*rand.Rand) (contest, error) {
			var src, dst []int64
			deal := func() error {
				src, dst = d(c, idsPerRank, seeds.Uint64())
				return nil
			}
			ours := func() (time.Duration, error) { return timeNewMap(c, src, dst) }
			peer := func() (time.Duration, error) { return timeZoltan(c, src, dst) }
			return versus(idsPerRank, deal, ours, "Zoltan", peer), nil
		}}
	}
	tenTimes := func(name string, d decomposition) row {
		return row{name: "newmap/" + name + "/1e7", target: everywhere(10. / 15), start: func(*rand.Rand) (contest, error) {
			var src, dst, fewSrc, fewDst []int64
			deal := func() error {
				src, dst = d(c, 10*idsPerRank, seeds.Uint64())
				fewSrc, fewDst = d(c, idsPerRank, seeds.Uint64())
				return nil
			}
			many := func() (time.Duration, error) { return timeNewMap(c, src, dst) }
			few := func() (time.Duration, error) {
				elapsed, err := timeNewMap(c, fewSrc, fewDst)
				return 10 * elapsed, err
			}
			return versus(10*idsPerRank, deal, many, "1e6 ids", few), nil
		}}
	}
	return []row{
		besideZoltan("ordered", ordered), besideZoltan("shuffled", shuffled), besideZoltan("sparse", sparse),
		tenTimes("shuffled", shuffled), tenTimes("clustered", clustered),
	}
}

// directoryMemory returns the most that a rank allocates in a first NewMap.
func directoryMemory(c *comm.Comm) (string, error) {
	var perID []float64
	for _, d := range []decomposition{shuffled, clustered} {
		src, dst := d(c, idsPerRank, 1)
		bytes, err := allocated(func() error {
			_, err := dirdir.NewMap(c, src, dst)
			return err
		})
		if err != nil {
			return "", err
		}
		perID = append(perID, bytes/(2*idsPerRank))
	}
	err := comm.Allreduce(c, perID, comm.Max)
	return fmt.Sprintf("newmap/memory: %.0f bytes allocated for each id listed when shuffled, and %.0f when clustered", perID[0], perID[1]), err
}
