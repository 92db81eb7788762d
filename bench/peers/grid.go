//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

var (
	tinySizes  = []int64{2, 3, 5, 8, 12, 20, 40}
	shortSizes = []int64{100, 300, 1e3, 2e3, 3e3, 1e4, 3e4}
	longSizes  = []int64{1e5, 3e5, 1e6, 3e6, 1e7} // each is a batch by itself, as NumPy needs

	sizesFrom100 = slices.Concat(shortSizes, longSizes)
)

// shortCount writes 3000000 as 3e6.
func shortCount(n int) string {
	digits := strconv.Itoa(n)
	if lead := strings.TrimRight(digits, "0"); n >= 1000 && len(lead) == 1 {
		return fmt.Sprintf("%se%d", lead, len(digits)-1)
	}
	return digits
}

// gridComparisons returns those of generated numbers, which are named WORK/TYPE/DISTRIBUTION/SIZE.
func gridComparisons(np *numpy) []comparison {
	return slices.Concat(
		worksOn[uint64](np), worksOn[int64](np), worksOn[float64](np),
		worksOn[uint32](np), worksOn[int32](np), worksOn[float32](np),
		worksOn[uint16](np), worksOn[int16](np),
		grid("pairs", harness.IndexPayload, sizesFrom100, pairsBesideVqsort[uint64, uint64, int64]),
		grid("pairs", harness.IndexPayload, sizesFrom100, pairsBesideVqsort[uint32, uint32, int32]),
	)
}

func worksOn[K order.Key](np *numpy) (all []comparison) {
	const none = harness.NoPayload
	if slices.Contains(sortkernels.Kernels(), avx2Kernel) {
		all = grid("avx2", none, sizesFrom100, besideVqsortOnAVX2[K])
	}
	return slices.Concat(all,
		grid("sort", none, sizesFrom100, besideVqsort[K]),
		grid("std", none, slices.Concat(tinySizes, sizesFrom100), besideStd[K]),
		grid("purego", none, sizesFrom100, puregoBesideStd[K]),
		grid("threads2", none, longSizes, besideOneThread[K]),
		grid("numpy", none, longSizes, sortBesideNumpy[K](np)),
		grid("argsort", harness.IndexPayload, longSizes, argsortBesideNumpy[K](np)),
		grid("select", none, longSizes, selectBesideNumpy[K](np)),
	)
}

// grid returns the comparisons of one work and type, for each distribution and size.
func grid[K order.Key](work, payload string, sizes []int64, match match[K]) (all []comparison) {
	var distributions []string
	for _, d := range workload.All {
		if d != workload.RandomBits { // vqsort leaves the order of NaNs open
			distributions = append(distributions, string(d))
		}
	}
	for _, c := range harness.Cross(harness.Case{}, []string{fmt.Sprintf("%T", K(0))}, distributions, []string{payload}, sizes) {
		start := func(r *rand.Rand) (harness.Contest, error) {
			b := race.NewBatch(int(c.Size), race.Generated[K](workload.Distribution(c.Distribution), r))
			return harness.Contest{Case: c, Heat: match(b), Batch: b.Arrays()}, nil
		}
		all = append(all, comparison{name: fmt.Sprintf("%s/%s/%s/%s", work, c.Type, c.Distribution, shortCount(int(c.Size))), start: start})
	}
	return all
}
