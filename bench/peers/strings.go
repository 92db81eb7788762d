//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// Nested strings take n²/2 bytes, so their batches are held to this many, which
// is what a full batch with prefixes of 1 KiB takes.
const maxNestedBytes = 64 << 20

// patternSizes are close together where a sort changes its method.
var patternSizes = []int{8, 12, 16, 24, 32, 64, 100, 1e3, 1e4, 1e5}

func stringComparisons(e *engines) (all []comparison) {
	for _, text := range workload.Texts {
		for _, n := range []int{1e6, 1e7} {
			start := func(r *rand.Rand) (harness.Contest, error) { return textContest(e, text, n, r) }
			all = append(all, comparison{name: stringsName(string(text), n), start: start, isSlow: n > 1e6})
		}
	}
	for _, d := range workload.StringPatterns {
		for _, n := range patternSizes {
			arrays := max(race.BatchKeys/n, 1)
			if d == workload.Nested {
				arrays = min(arrays, maxNestedBytes/n/(n/2))
			}
			if arrays > 0 {
				all = append(all, patternComparison(d, n, arrays))
			}
		}
	}
	return all
}

func stringsName(input string, n int) string {
	return fmt.Sprintf("strings/%s/%s", input, shortCount(n))
}

// textContest shuffles the keys and lays them out anew at each deal.
func textContest(e *engines, text workload.Text, n int, r *rand.Rand) (harness.Contest, error) {
	keys, err := text.Make(n, r)
	if err != nil {
		return harness.Contest{}, err
	}
	b := newItems(n, 1, strings.Compare)
	copy(b.dealt, keys)
	c := stringsContest(b, func(keys []string) {
		workload.Shuffle(keys, r)
		workload.Pack(keys)
	})
	c.Heat, err = e.join(c.Heat, n, func() []arrowColumn { return []arrowColumn{arrowStrings(b.dealt)} })
	return c, err
}

func patternComparison(d workload.Distribution, n, arrays int) comparison {
	return comparison{name: stringsName(string(d), n), start: func(r *rand.Rand) (harness.Contest, error) {
		fill := func(keys []string) { workload.FillStrings(keys, d, r) }
		return stringsContest(newItems(n, arrays, strings.Compare), fill), nil
	}}
}

// stringsContest sets SortStrings beside slices.Sort. A deal calls fill on each array.
func stringsContest(b items[string], fill func(keys []string)) harness.Contest {
	deal := func() {
		clear(b.work) // lets go of the last deal's bytes
		for array := range slices.Chunk(b.dealt, b.n) {
			fill(array)
		}
	}
	ours := b.ours(func(keys []string) { sortkernels.SortStrings(keys) })
	return b.contest(deal, ours, b.peer(stdName, slices.Sort))
}
