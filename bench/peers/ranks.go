//go:build peers

package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/nas"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

const keysPerRank = 4_000_000

// A timing is collective work that times itself and, if it is ours, checks its result.
type timing func() (time.Duration, error)

// versus returns a contest on ranks that each have some items. Deal is nil if the
// input is defined, and so the same in every round.
func versus(c *comm.Comm, items int, deal func() error, ours timing, peerName string, peer timing) harness.Contest {
	contestants := []race.Contestant{{Name: ourName, Run: ours}, {Name: peerName, Run: peer}}
	return contestOf(race.Heat{Deal: deal, Contestants: contestants}, items*c.Size(), 1)
}

// slowest returns how long the slowest rank takes over work.
func slowest(c *comm.Comm, work func() error) (time.Duration, error) {
	_, elapsed, err := harness.Together(c, work)
	return elapsed, err
}

// A distributedSort returns a rank's part of the sorted keys.
type distributedSort[K order.Key] func(c *comm.Comm, keys []K) ([]K, error)

func hypercubeSort[K order.Key](c *comm.Comm, keys []K) ([]K, error) { return hypercube.Sort(c, keys) }

func countingSort(c *comm.Comm, keys []int32) ([]int32, error) {
	return keys, countingsort.Sort(c, keys)
}

// sortingOnRanks times sort on a copy of keys, and checks the result.
func sortingOnRanks[K order.Key](c *comm.Comm, sort distributedSort[K], keys []K) timing {
	work := make([]K, len(keys))
	return func() (time.Duration, error) {
		copy(work, keys)
		var sorted []K
		elapsed, err := slowest(c, func() (err error) {
			sorted, err = sort(c, work)
			return err
		})
		if err != nil {
			return 0, err
		}
		return elapsed, sortcases.Verify(c, sorted, workload.Fingerprint(keys))
	}
}

const baselineName = "vqsort and Alltoall"

// baseline times vqsort on one rank's keys, and one Alltoall of them.
func baseline[K order.Key](c *comm.Comm, keys []K) timing {
	work, received := make([]K, len(keys)), make([]K, len(keys))
	return func() (time.Duration, error) {
		copy(work, keys)
		return slowest(c, func() error {
			timeVqsort(work, len(work))
			n := len(work) - len(work)%c.Size()
			return comm.Alltoall(c, work[:n], received[:n])
		})
	}
}

// rankComparisons does not use c until one of them starts.
func rankComparisons(c *comm.Comm, seed uint64) []comparison {
	sorts := []comparison{uniformComparison(c), nasComparison(c, nas.A), nasComparison(c, nas.B)}
	return slices.Concat(sorts, directoryComparisons(c, seed), loopComparisons(c))
}

func uniformComparison(c *comm.Comm) comparison {
	return comparison{name: "hypercube/uniform", start: func(r *rand.Rand) (harness.Contest, error) {
		keys, source := make([]uint64, keysPerRank), race.Generated[uint64](workload.Uniform, r)
		deal := func() error { return source(keys) }
		return versus(c, keysPerRank, deal, sortingOnRanks(c, hypercubeSort, keys), baselineName, baseline(c, keys)), nil
	}}
}

func nasComparison(c *comm.Comm, class nas.Class) comparison {
	return comparison{name: "counting/nas-" + class.Name, start: func(*rand.Rand) (harness.Contest, error) {
		if err := class.Verify(c, func(keys []int32) error { return countingsort.Sort(c, keys) }); err != nil {
			return harness.Contest{}, err
		}
		keys, _ := class.Keys(c.Rank(), c.Size())
		return versus(c, len(keys), nil, sortingOnRanks(c, countingSort, keys), baselineName, baseline(c, keys)), nil
	}}
}
