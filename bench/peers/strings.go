//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// Nested strings take n²/2 bytes, so their batches are held to this many, which
// is what a full batch with prefixes of 1 KiB takes.
const maxNestedBytes = 64 << 20

// patternSizes are close together where a sort changes its method.
var patternSizes = []int{8, 12, 16, 24, 32, 64, 100, 1e3, 1e4, 1e5}

func stringRows(e *engines) (rows []row) {
	for _, text := range workload.Texts {
		std, best := textTargets(text)
		rows = append(rows, row{name: stringsName(string(text), 1e6), stdTarget: std, target: best, start: func(r *rand.Rand) (contest, error) {
			c, keys, err := textContest(text, 1e6, r)
			if err == nil {
				c.Heat, err = e.join(c.Heat, c.items, func() []arrowColumn { return []arrowColumn{arrowStrings(keys)} })
			}
			return c, err
		}})
	}
	for _, text := range []workload.Text{workload.UUIDs, workload.URLs} {
		rows = append(rows, row{name: stringsName(string(text), 1e7), isExtra: true, start: func(r *rand.Rand) (contest, error) {
			c, _, err := textContest(text, 1e7, r)
			return c, err
		}})
	}
	for _, d := range workload.StringPatterns {
		for _, n := range patternSizes {
			arrays := max(race.BatchKeys/n, 1)
			if d == workload.Nested {
				arrays = min(arrays, maxNestedBytes/n/(n/2))
			}
			if arrays > 0 {
				rows = append(rows, patternRow(d, n, arrays))
			}
		}
	}
	return rows
}

func stringsName(input string, n int) string {
	return fmt.Sprintf("strings/%s/%s", input, shortCount(n))
}

// textContest also returns the keys, which each deal shuffles and lays out anew.
func textContest(text workload.Text, n int, r *rand.Rand) (contest, []string, error) {
	keys, err := text.Make(n, r)
	if err != nil {
		return contest{}, nil, err
	}
	b := newItems(n, 1, strings.Compare)
	copy(b.dealt, keys)
	return stringsContest(b, func(keys []string) {
		workload.Shuffle(keys, r)
		workload.Pack(keys)
	}), b.dealt, nil
}

func patternRow(d workload.Distribution, n, arrays int) row {
	return row{name: stringsName(string(d), n), target: patternTarget, start: func(r *rand.Rand) (contest, error) {
		fill := func(keys []string) { workload.FillStrings(keys, d, r) }
		return stringsContest(newItems(n, arrays, strings.Compare), fill), nil
	}}
}

// stringsContest sets SortStrings beside slices.Sort. A deal calls fill on each array.
func stringsContest(b items[string], fill func(keys []string)) contest {
	deal := func() {
		clear(b.work) // lets go of the last deal's bytes
		for array := range slices.Chunk(b.dealt, b.n) {
			fill(array)
		}
	}
	ours := b.ours(func(keys []string) { sortkernels.SortStrings(keys) })
	return contest{collectedHeat(deal, ours, b.peer(stdName, slices.Sort)), len(b.dealt)}
}
