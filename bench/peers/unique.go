//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// sortName is the peer of the functions that should cost no more than sorting.
const sortName = "Sort"

func uniqueRows() []row {
	return slices.Concat(uniqueRowsOf[int32](), uniqueRowsOf[uint64](), uniqueRowsOf[float64](), uniqueStringRows())
}

func uniqueRowsOf[K order.Key]() (rows []row) {
	fewValues := []workload.Distribution{workload.TwoValues, workload.FewDistinct, workload.FortyValues, workload.Range1000, workload.MostlyOne}
	for _, d := range append([]workload.Distribution{workload.Uniform, workload.Zipf, workload.Sorted}, fewValues...) {
		for _, n := range []int{10, 100, 1e3, 1e4, 1e6} {
			target := uniqueTarget
			if slices.Contains(fewValues, d) {
				target = floor
			}
			rows = append(rows, row{
				name: fmt.Sprintf("unique/%T/%s/%s", K(0), d, shortCount(n)), target: target, isExtra: n < 1e4,
				start: func(r *rand.Rand) (contest, error) {
					return match[K](uniqueBesideSort[K]).contest(n, race.Generated[K](d, r), r), nil
				},
			})
		}
	}
	return rows
}

func uniqueStringRows() (rows []row) {
	for _, text := range workload.Texts {
		start := func(r *rand.Rand) (contest, error) { return uniqueStringsContest(text, r) }
		rows = append(rows, row{name: "unique/string/" + string(text) + "/1e6", target: uniqueTarget, start: start})
	}
	return rows
}

func uniqueStringsContest(text workload.Text, r *rand.Rand) (contest, error) {
	const n = 1_000_000
	keys, err := text.Make(n, r)
	if err != nil {
		return contest{}, err
	}
	b, want := newItems(n, 1, strings.Compare), slices.Compact(slices.Sorted(slices.Values(keys)))
	copy(b.dealt, keys)
	deal := func() {
		workload.Shuffle(b.dealt, r)
		workload.Pack(b.dealt)
	}
	var got []string
	ours := b.peer(ourName, func(keys []string) { got = sortkernels.Unique(keys) })
	ours.Check = check(ourName, func() bool { return slices.Equal(got, want) })
	return contest{collectedHeat(deal, ours, b.peer(sortName, func(keys []string) { sortkernels.Sort(keys) })), n}, nil
}

func uniqueBesideSort[K order.Key](b *race.Batch[K], _ *rand.Rand) race.Heat {
	work, kept, n := make([]K, b.Len()), make([]int, b.Arrays()), b.ArrayLen()
	run := func() (time.Duration, error) {
		copy(work, b.Keys())
		return race.Time(func() {
			for i := range kept {
				kept[i] = len(sortkernels.Unique(work[i*n : (i+1)*n]))
			}
		}), nil
	}
	check := func() error {
		for i := range kept {
			want := slices.Clone(b.Keys()[i*n : (i+1)*n])
			if sortkernels.Sort(want); !slices.Equal(work[i*n:][:kept[i]], slices.Compact(want)) {
				return fmt.Errorf("%s gave %w", ourName, race.ErrWrong)
			}
		}
		return nil
	}
	sort := b.Sort(sortName, ourSort[K])
	return b.Heat(race.Contestant{Name: ourName, Run: run, Check: check}, sort)
}
