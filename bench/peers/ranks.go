//go:build peers

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/nas"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

const keysPerRank = 4_000_000

// A timing is collective work that times itself and, if it is ours, checks its result.
type timing func() (time.Duration, error)

// versus returns a contest on ranks. Deal is nil if the input is defined, and so
// the same in every round.
func versus(items int, deal func() error, ours timing, peerName string, peer timing) contest {
	contestants := []race.Contestant{{Name: ourName, Run: ours}, {Name: peerName, Run: peer}}
	return contest{race.Heat{Deal: deal, Contestants: contestants}, items}
}

// together returns how long the slowest rank takes over work.
func together(c *comm.Comm, work func() error) (time.Duration, error) {
	if err := c.Barrier(); err != nil {
		return 0, err
	}
	start := time.Now()
	if err := work(); err != nil {
		return 0, err
	}
	elapsed := []time.Duration{time.Since(start)}
	err := comm.Allreduce(c, elapsed, comm.Max)
	return elapsed[0], err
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
		elapsed, err := together(c, func() (err error) {
			sorted, err = sort(c, work)
			return err
		})
		if err != nil {
			return 0, err
		}
		return elapsed, sortcases.Verify(c, sorted, workload.Fingerprint(keys))
	}
}

// baseline times vqsort on one rank's keys, and one Alltoall of them.
func baseline[K order.Key](c *comm.Comm, keys []K) timing {
	work, received := make([]K, len(keys)), make([]K, len(keys))
	return func() (time.Duration, error) {
		copy(work, keys)
		return together(c, func() error {
			timeVqsort(work, len(work))
			n := len(work) - len(work)%c.Size()
			return comm.Alltoall(c, work[:n], received[:n])
		})
	}
}

// onOneRank times the local sort of all ranks' keys on rank 0, while the others wait. Gather
// must be called whenever the keys have changed.
func onOneRank[K order.Key](c *comm.Comm, keys []K) (gather func() error, sorting timing) {
	var all, work []K
	gather = func() (err error) {
		all, _, err = comm.Gatherv(c, 0, keys, all)
		return err
	}
	return gather, func() (time.Duration, error) {
		work = append(work[:0], all...)
		return together(c, func() error {
			sortkernels.Sort(work)
			return nil
		})
	}
}

func sortRows(c *comm.Comm, corpus []column) []row {
	rows := []row{uniformRow(c), scalingRow(c), nearlySortedRow(c), orderRow(c)}
	for _, input := range sortcases.All[1:] {
		rows = append(rows, hardInputRow(c, input))
	}
	for _, col := range corpus {
		rows = append(rows, col.rowOnRanks(c))
	}
	return append(rows, nasRow(c, nas.A), nasRow(c, nas.B))
}

func uniformRow(c *comm.Comm) row {
	return row{name: "hypercube/uniform", target: everywhere(1.6), start: func(r *rand.Rand) (contest, error) {
		keys, source := make([]uint64, keysPerRank), race.Generated[uint64](workload.Uniform, r)
		deal := func() error { return source(keys) }
		return versus(keysPerRank, deal, sortingOnRanks(c, hypercubeSort, keys), "baseline", baseline(c, keys)), nil
	}}
}

func scalingRow(c *comm.Comm) row {
	return row{name: "hypercube/scaling", target: everywhere(1.6), start: func(r *rand.Rand) (contest, error) {
		keys, source := make([]uint64, keysPerRank), race.Generated[uint64](workload.Uniform, r)
		gather, alone := onOneRank(c, keys)
		deal := func() error { return cmp.Or(source(keys), gather()) }
		return versus(keysPerRank, deal, sortingOnRanks(c, hypercubeSort, keys), oneRank, alone), nil
	}}
}

// oneRank is the name of the peer that sorts all keys by itself.
const oneRank = "one rank"

// corpusSortRow sorts a real column, of which each rank starts with one stretch.
func corpusSortRow[K order.Key](c *comm.Comm, name string, column []K) row {
	return row{name: "hypercube/corpus/" + name, mean: mean{name: "hypercube/corpus/mean"}, start: func(*rand.Rand) (contest, error) {
		keys := sortcases.Deal(column, c.Size())[c.Rank()]
		gather, alone := onOneRank(c, keys)
		return versus(len(column)/c.Size(), nil, sortingOnRanks(c, hypercubeSort, keys), oneRank, alone), gather()
	}}
}

// nearlySortedRow sorts the result of a sort, after one key in a thousand has been drawn
// anew. Such a key may belong anywhere, on any rank.
func nearlySortedRow(c *comm.Comm) row {
	return row{name: "hypercube/nearly-sorted", target: everywhere(3), start: func(r *rand.Rand) (contest, error) {
		uniform, changed := make([]uint64, keysPerRank), make([]uint64, keysPerRank)
		source := race.Generated[uint64](workload.Uniform, r)
		deal := func() error {
			if err := source(uniform); err != nil {
				return err
			}
			sorted, err := hypercube.Sort(c, slices.Clone(uniform))
			copy(changed, sorted)
			for range keysPerRank / 1000 {
				changed[r.IntN(keysPerRank)] = r.Uint64()
			}
			return err
		}
		return versus(keysPerRank, deal, sortingOnRanks(c, hypercubeSort, changed), "uniform", sortingOnRanks(c, hypercubeSort, uniform)), nil
	}}
}

func hardInputRow(c *comm.Comm, input sortcases.Input) row {
	sorting := func(input sortcases.Input) timing {
		return sortingOnRanks(c, hypercubeSort, input.Keys(c.Rank(), c.Size(), keysPerRank))
	}
	target := everywhere(1 / 1.3)
	if input.Ragged {
		target = everywhere(0.8)
	}
	return row{name: "hypercube/" + input.Name, target: target, start: func(*rand.Rand) (contest, error) {
		return versus(keysPerRank, nil, sorting(input), "uniform", sorting(sortcases.All[0])), nil
	}}
}

func nasRow(c *comm.Comm, class nas.Class) row {
	return row{name: "counting/nas-" + class.Name, target: everywhere(1.6), start: func(*rand.Rand) (contest, error) {
		if err := class.Verify(c, func(keys []int32) error { return countingsort.Sort(c, keys) }); err != nil {
			return contest{}, err
		}
		keys, _ := class.Keys(c.Rank(), c.Size())
		return versus(len(keys), nil, sortingOnRanks(c, countingSort, keys), "baseline", baseline(c, keys)), nil
	}}
}

// allocated returns the bytes that work allocates when the pools are empty.
func allocated(work func() error) (float64, error) {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc), err
}

// hypercubeMemory returns the most memory that a rank needs for any input that
// starts even, in shares: its keys, and all that a first sort allocates.
func hypercubeMemory(c *comm.Comm) (string, error) {
	most := []float64{0}
	for _, input := range slices.DeleteFunc(slices.Clone(sortcases.All), func(in sortcases.Input) bool { return in.Ragged }) {
		keys := input.Keys(c.Rank(), c.Size(), keysPerRank)
		bytes, err := allocated(func() error {
			_, err := hypercube.Sort(c, keys)
			return err
		})
		if err != nil {
			return "", err
		}
		most[0] = max(most[0], 1+bytes/(8*keysPerRank))
	}
	err := comm.Allreduce(c, most, comm.Max)
	return fmt.Sprintf("hypercube/memory: at most %.2f times a rank's share, scratch included; target 2.5", most[0]), err
}
