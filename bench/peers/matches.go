//go:build peers

package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

const (
	stdName = "slices.Sort"

	avx2Kernel   = "hybrid-avx2"
	puregoKernel = "radix" // the purego build runs this kernel, and the same code in it
)

// A match returns a heat on a batch: lanesort, and then its peer.
type match[K order.Key] func(b *race.Batch[K]) race.Heat

// These are the calls as a program makes them, with no options.

func ourSort[K order.Key](keys []K)                        { sortkernels.Sort(keys) }
func ourSortWithIdx[K order.Key, I any](keys []K, idx []I) { sortkernels.SortWithIdx(keys, idx) }
func ourArgsort[K order.Key](keys []K) []int               { return sortkernels.Argsort(keys) }

func besideVqsort[K order.Key](b *race.Batch[K]) race.Heat {
	return b.Heat(b.Sort(ourName, ourSort), b.SelfTimedSort("vqsort", timeVqsort))
}

func besideVqsortOnAVX2[K order.Key](b *race.Batch[K]) race.Heat {
	ours := sortkernels.GetSortFunction[K](sortkernels.WithKernel(avx2Kernel))
	return b.Heat(b.Sort(ourName, ours), b.SelfTimedSort("vqsort AVX2", timeVqsortOnAVX2))
}

func besideStd[K order.Key](b *race.Batch[K]) race.Heat {
	return b.Heat(b.Sort(ourName, ourSort), b.Sort(stdName, slices.Sort))
}

func puregoBesideStd[K order.Key](b *race.Batch[K]) race.Heat {
	ours := sortkernels.GetSortFunction[K](sortkernels.WithKernel(puregoKernel))
	return b.Heat(b.Sort(ourName, ours), b.Sort(stdName, slices.Sort))
}

func besideOneThread[K order.Key](b *race.Batch[K]) race.Heat {
	ours := sortkernels.GetSortFunction[K](sortkernels.Threads(2))
	return b.Heat(b.Sort(ourName, ours), b.Sort("one thread", ourSort))
}

// pairsBesideVqsort gives each side the layout that it takes, and counts no
// conversion. W and I must be as wide as K.
func pairsBesideVqsort[K order.Key, W uint32 | uint64, I int32 | int64](b *race.Batch[K]) race.Heat {
	pairs := make([]pair[W], b.Len())
	run := func() (time.Duration, error) {
		for i, key := range b.Keys() {
			pairs[i] = pair[W]{key: W(order.WordOf(key)), value: W(i)}
		}
		return timeVqsortPairs(pairs, b.ArrayLen()), nil
	}
	// Vqsort is not stable, so only the order of its keys is checked.
	isRight := func() bool {
		for array := range slices.Chunk(pairs, b.ArrayLen()) {
			if !slices.IsSortedFunc(array, func(x, y pair[W]) int { return cmp.Compare(x.key, y.key) }) {
				return false
			}
		}
		return true
	}
	ours := race.WithIdx[I](b).SortWithIdx(ourName, ourSortWithIdx)
	return b.Heat(ours, race.Contestant{Name: "vqsort", Run: run, Check: check("vqsort", isRight)})
}

// besideNumpy returns a heat of ours, and of NumPy at each of its settings. The
// batch must be one array.
func besideNumpy[K order.Key](b *race.Batch[K], ours race.Contestant, np *numpy, operation string) race.Heat {
	return b.Heat(append([]race.Contestant{ours}, numpyContestants(np, operation, b.Keys())...)...)
}

func sortBesideNumpy[K order.Key](np *numpy) match[K] {
	return func(b *race.Batch[K]) race.Heat {
		return besideNumpy(b, b.Sort(ourName, ourSort), np, "sort")
	}
}

func argsortBesideNumpy[K order.Key](np *numpy) match[K] {
	return func(b *race.Batch[K]) race.Heat {
		return besideNumpy(b, b.Argsort(ourName, ourArgsort), np, "argsort")
	}
}

func selectBesideNumpy[K order.Key](np *numpy) match[K] {
	return func(b *race.Batch[K]) race.Heat {
		keys, k := make([]K, b.Len()), b.Len()/2
		run := func() (time.Duration, error) {
			copy(keys, b.Keys())
			return race.Time(func() { sortkernels.Select(keys, k) }), nil
		}
		isRight := func() bool { return slices.Max(keys[:k]) <= keys[k] && keys[k] <= slices.Min(keys[k:]) }
		return besideNumpy(b, race.Contestant{Name: ourName, Run: run, Check: check(ourName, isRight)}, np, "partition")
	}
}
