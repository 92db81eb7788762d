//go:build peers

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// ourSort is the peer of the functions that should cost no more than sorting.
const ourSort = "Sort"

func uniqueRows() []row {
	return slices.Concat(uniqueRowsOf[int32](), uniqueRowsOf[uint64](), uniqueRowsOf[float64]())
}

func uniqueRowsOf[K order.Key]() (rows []row) {
	fewValues := []workload.Distribution{workload.TwoValues, workload.FewDistinct, workload.FortyValues, workload.Range1000, workload.MostlyOne}
	for _, d := range append([]workload.Distribution{workload.Uniform, workload.Zipf, workload.Sorted}, fewValues...) {
		for _, exponent := range []int{1, 2, 3, 4, 6} {
			target := uniqueTarget
			if slices.Contains(fewValues, d) {
				target = floor
			}
			rows = append(rows, row{
				name: fmt.Sprintf("unique/%T/%s/1e%d", K(0), d, exponent), target: target, isExtra: exponent < 4,
				start: func(r *rand.Rand) (contest, error) {
					return match[K](uniqueBesideSort[K]).contest(powerOfTen(exponent), race.Generated[K](d, r), r), nil
				},
			})
		}
	}
	return rows
}

func powerOfTen(exponent int) int { return int(math.Pow10(exponent)) }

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
	sort := b.Sort(ourSort, func(keys []K) { sortkernels.Sort(keys) })
	return b.Heat(race.Contestant{Name: ourName, Run: run, Check: check}, sort)
}
