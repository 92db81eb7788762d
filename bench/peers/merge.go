//go:build peers

package main

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

func mergeComparisons() []comparison {
	return slices.Concat(mergesOf[int32](), mergesOf[uint64](), mergesOf[float64]())
}

func mergesOf[K order.Key]() (all []comparison) {
	for _, runs := range []int{2, 4, 8, 16, 64, 250} {
		for _, d := range []workload.Distribution{workload.Uniform, workload.Zipf, workload.Range1000, workload.FewDistinct} {
			for _, n := range []int{1e3, 1e4, 1e5, 1e6, 1e7} {
				all = append(all, comparison{
					name:  fmt.Sprintf("merge-%d/%T/%s/%s", runs, K(0), d, shortCount(n)),
					start: func(r *rand.Rand) (harness.Contest, error) { return mergeContest[K](runs, n, d, r), nil },
				})
			}
		}
	}
	return all
}

// mergeContest merges arrays of n keys, each of which is some runs of equal length.
func mergeContest[K order.Key](runs, n int, d workload.Distribution, r *rand.Rand) harness.Contest {
	cut := func(keys []K) [][]K { return slices.Collect(slices.Chunk(keys, (n+runs-1)/runs)) }
	b := race.NewBatch(n, func(keys []K) error {
		workload.Fill(keys, d, r)
		for _, run := range cut(keys) {
			sortkernels.Sort(run)
		}
		return nil
	})
	var inputs [][][]K
	for array := range slices.Chunk(b.Keys(), n) {
		inputs = append(inputs, cut(array))
	}
	merging := func(name string, merge func(dst []K, runs [][]K)) race.Contestant {
		return b.SelfTimedSort(name, func(dst []K, n int) time.Duration {
			return race.Time(func() {
				for i, runs := range inputs {
					merge(dst[i*n:(i+1)*n], runs)
				}
			})
		})
	}
	ours := merging(ourName, func(dst []K, runs [][]K) { sortkernels.MergeAll(dst, runs) })
	return contestOf(b.Heat(ours, merging("container/heap", new(runHeap[K]).merge), merging("our Sort", copyAndSort[K])), n, b.Arrays())
}

func copyAndSort[K order.Key](dst []K, runs [][]K) {
	dst = dst[:0]
	for _, run := range runs {
		dst = append(dst, run...)
	}
	sortkernels.Sort(dst)
}

// A runHeap has the first key of each run that is not used up, with the run's number.
type runHeap[K order.Key] struct {
	entries[K]
	rest [][]K
}

func (h *runHeap[K]) Less(i, j int) bool { return h.entries[i].key < h.entries[j].key }

// merge takes runs that are not empty.
func (h *runHeap[K]) merge(dst []K, runs [][]K) {
	h.rest = h.rest[:0]
	for i, run := range runs {
		h.entries, h.rest = append(h.entries, entry[K]{run[0], i}), append(h.rest, run[1:])
	}
	heap.Init(h)
	for i := range dst {
		root := &h.entries[0]
		dst[i] = root.key
		if rest := h.rest[root.row]; len(rest) > 0 {
			root.key, h.rest[root.row] = rest[0], rest[1:]
			heap.Fix(h, 0)
		} else {
			heap.Pop(h)
		}
	}
}
