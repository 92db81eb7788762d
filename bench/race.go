package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// raceKernels measures one job of the kernel suite.
func raceKernels[K sortkernels.Key](cfg Config, j job, in *input) ([]Row, error) {
	r := rand.New(rand.NewPCG(cfg.Seed, uint64(j.Size)))
	source := race.Generated[K](workload.Distribution(j.Distribution), r)
	if in != nil {
		source = func(keys []K) error { return readStretch(in, keys, r) }
	}
	batch := race.NewBatch(int(j.Size), source)
	names := choose(cfg.Algorithms, contestantNames())
	var heat race.Heat
	if j.Carries() {
		heat = pairHeat(race.WithIdx[int64](batch), names)
	} else {
		heat = keyHeat(batch, names)
	}

	contest := harness.Contest{Case: j, Heat: heat, Batch: batch.Arrays()}
	rows, err := contest.Measure(race.Schedule{Rounds: cfg.rounds(int64(batch.Len()))})
	if errors.Is(err, race.ErrWrong) {
		return nil, fmt.Errorf("%w for %v", err, j)
	} else if err != nil {
		return nil, err
	}
	for i, name := range names {
		if name != standard {
			rows[i].Kernel = sortkernels.Explain[K](int(j.Size), j.Carries(), optionsOf(name)...).Kernel
		}
	}
	return rows, nil
}

// optionsOf returns the options that select the registry, or a kernel.
func optionsOf(name string) []sortkernels.Option {
	if name == registry {
		return nil
	}
	return []sortkernels.Option{sortkernels.WithKernel(name)}
}

func keyHeat[K sortkernels.Key](batch *race.Batch[K], names []string) race.Heat {
	contestants := make([]race.Contestant, len(names))
	for i, name := range names {
		if name == standard {
			contestants[i] = batch.Sort(name, slices.Sort)
		} else {
			contestants[i] = batch.Sort(name, sortkernels.GetSortFunction[K](optionsOf(name)...))
		}
	}
	return batch.Heat(contestants...)
}

func pairHeat[K sortkernels.Key](batch race.Pairs[K, int64], names []string) race.Heat {
	contestants := make([]race.Contestant, len(names))
	for i, name := range names {
		if name == standard {
			contestants[i] = standardPairSort(batch)
		} else {
			contestants[i] = batch.SortWithIdx(name, sortkernels.GetSortWithIdxFunction[K, int64](optionsOf(name)...))
		}
	}
	return batch.Heat(contestants...)
}

// standardPairSort gives pairs to the stable sort in the layout that it needs,
// and does not count the conversions.
func standardPairSort[K sortkernels.Key](batch race.Pairs[K, int64]) race.Contestant {
	type pair struct {
		key K
		idx int64
	}
	pairs := make([]pair, batch.Len())
	return batch.SelfTimedSortWithIdx(standard, func(keys []K, idx []int64, n int) time.Duration {
		for i := range pairs {
			pairs[i] = pair{keys[i], idx[i]}
		}
		elapsed := race.Time(func() {
			for array := range slices.Chunk(pairs, n) {
				slices.SortStableFunc(array, func(x, y pair) int { return cmp.Compare(x.key, y.key) })
			}
		})
		for i, p := range pairs {
			keys[i], idx[i] = p.key, p.idx
		}
		return elapsed
	})
}
