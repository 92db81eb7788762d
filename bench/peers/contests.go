//go:build peers

package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// An input makes arrays of n keys.
type input[K order.Key] struct {
	name string
	n    int
	fill func(keys []K, r *rand.Rand)
}

func generated[K order.Key](d workload.Distribution, n int) input[K] {
	return input[K]{string(d) + "/" + shortCount(n), n, func(keys []K, r *rand.Rand) { workload.Fill(keys, d, r) }}
}

// batchKeys is the least keys in a round. Short arrays come many to a round,
// all different, so that the branch predictor cannot learn them.
const batchKeys = 100_000

// rounds returns what makes a row's rounds. Contest is called once, with the
// buffer that each round refills.
func (in input[K]) rounds(contest func(keys []K) round) func() func(*rand.Rand) round {
	return func() func(*rand.Rand) round {
		keys := make([]K, max(batchKeys/in.n, 1)*in.n)
		r := contest(keys)
		r.keys = len(keys)
		return func(random *rand.Rand) round {
			for array := range slices.Chunk(keys, in.n) {
				in.fill(array, random)
			}
			return r
		}
	}
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

var errWrong = errors.New("wrong result")

// A batchSort sorts each run of n keys.
type batchSort[K order.Key] func(keys []K, n int)

func each[K order.Key](sort func([]K)) batchSort[K] {
	return func(keys []K, n int) {
		for ; len(keys) > 0; keys = keys[n:] {
			sort(keys[:n])
		}
	}
}

// sorting times sort on a copy of keys in work, and checks the result.
func sorting[K order.Key](sort batchSort[K], work, keys []K, n int) func() (time.Duration, error) {
	return func() (time.Duration, error) {
		copy(work, keys)
		elapsed := timed(func() { sort(work, n) })
		for i := 0; i < len(work); i += n {
			if !workload.IsSortOf(work[i:i+n], keys[i:i+n]) {
				return 0, errWrong
			}
		}
		return elapsed, nil
	}
}

func sortContest[K order.Key](in input[K], ours, peer batchSort[K]) func() func(*rand.Rand) round {
	return in.rounds(func(keys []K) round {
		work := make([]K, len(keys))
		return round{ours: sorting(ours, work, keys, in.n), peer: sorting(peer, work, keys, in.n)}
	})
}

// isStableOrder reports whether positions is what a stable sort does to keys.
func isStableOrder[K order.Key, P int | uint64](positions []P, keys []K) bool {
	for i := 1; i < len(positions); i++ {
		a, b := positions[i-1], positions[i]
		if keys[a] > keys[b] || keys[a] == keys[b] && a >= b {
			return false
		}
	}
	return true
}

func pairContest(in input[uint64]) func() func(*rand.Rand) round {
	return in.rounds(func(keys []uint64) round {
		work, payload, pairs := make([]uint64, len(keys)), make([]uint64, len(keys)), make([]pair, len(keys))
		ours := func() (time.Duration, error) {
			for i, key := range keys {
				work[i], payload[i] = key, uint64(i)
			}
			elapsed := timed(func() {
				for i := 0; i < len(work); i += in.n {
					sortkernels.SortWithIdx(work[i:i+in.n], payload[i:i+in.n])
				}
			})
			for i := 0; i < len(work); i += in.n {
				if !slices.IsSorted(work[i:i+in.n]) || !isStableOrder(payload[i:i+in.n], keys) {
					return 0, errWrong
				}
			}
			return elapsed, nil
		}
		peer := func() (time.Duration, error) {
			for i, key := range keys {
				pairs[i] = pair{key: key, value: uint64(i)}
			}
			return timed(func() { vqsortPairs(pairs, in.n) }), nil
		}
		return round{ours: ours, peer: peer}
	})
}

func argsortContest[K order.Key](in input[K], np *numpy) func() func(*rand.Rand) round {
	return in.rounds(func(keys []K) round {
		ours := func() (time.Duration, error) {
			var positions []int
			elapsed := timed(func() { positions = sortkernels.Argsort(keys) })
			if !isStableOrder(positions, keys) {
				return 0, errWrong
			}
			return elapsed, nil
		}
		return round{ours: ours, peer: func() (time.Duration, error) { return timeNumpy(np, "argsort", keys) }}
	})
}

func selectContest[K order.Key](in input[K], np *numpy) func() func(*rand.Rand) round {
	return in.rounds(func(keys []K) round {
		work, k := make([]K, len(keys)), len(keys)/2
		ours := func() (time.Duration, error) {
			copy(work, keys)
			elapsed := timed(func() { sortkernels.Select(work, k) })
			if slices.Max(work[:k]) > work[k] || slices.Min(work[k:]) < work[k] {
				return 0, errWrong
			}
			return elapsed, nil
		}
		return round{ours: ours, peer: func() (time.Duration, error) { return timeNumpy(np, "partition", keys) }}
	})
}

func numpySortContest[K order.Key](in input[K], np *numpy) func() func(*rand.Rand) round {
	return in.rounds(func(keys []K) round {
		return round{
			ours: sorting(each(sortkernels.Sort[K]), make([]K, len(keys)), keys, in.n),
			peer: func() (time.Duration, error) { return timeNumpy(np, "sort", keys) },
		}
	})
}
