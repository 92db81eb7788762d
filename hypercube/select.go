package hypercube

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Select returns, on every rank, the keys that [Sort] would put at the given positions,
// counted from 0 through all ranks. Only samples travel, and keys is left alone.
//
// Select is collective, and all ranks must pass the same positions. One that is out of
// range is an error on all. Of the options it takes [Using] and [WithStats].
func Select[K Key](c *comm.Comm, keys []K, positions []int64, opts ...Option) ([]K, error) {
	j := newJob(opts)
	defer j.close()
	var problem error
	if j.balance == byWeights {
		problem = errors.New("hypercube: Select takes no Weights, though Quantiles does")
	}
	return selectKeys(j, c, "hypercube.Select", fmt.Sprint("positions ", positions), keys, problem, func(total int64) ([]int64, error) {
		targets := make([]int64, len(positions))
		for i, position := range positions {
			if position < 0 || position >= total {
				return nil, fmt.Errorf("hypercube: Select of position %d among %d keys", position, total)
			}
			targets[i] = position + 1
		}
		return targets, nil
	})
}

// Quantiles is [Select] by fractions from 0 to 1. For each, it returns the first key that,
// with those before it, makes up at least that fraction of all keys, or of their
// [Weights]. So 0.5 gives the lower median, and 0 the first key, even if that weighs
// nothing. It is an error if there are no keys.
func Quantiles[K Key](c *comm.Comm, keys []K, fractions []float64, opts ...Option) ([]K, error) {
	j := newJob(opts)
	defer j.close()
	var problem error
	if i := slices.IndexFunc(fractions, func(q float64) bool { return !(0 <= q && q <= 1) }); i >= 0 {
		problem = fmt.Errorf("hypercube: the fraction %v is not from 0 to 1", fractions[i])
	}
	return selectKeys(j, c, "hypercube.Quantiles", fmt.Sprint("fractions ", fractions), keys, problem, func(total int64) ([]int64, error) {
		if total == 0 {
			return nil, errors.New("hypercube: Quantiles of no keys")
		}
		targets := make([]int64, len(fractions))
		for i, q := range fractions {
			targets[i] = partOf(total, q)
		}
		return targets, nil
	})
}

// partOf returns the least part whose ratio to total, rounded to a float, is at least q.
// A product of floats would not do: it makes 0.07 of 100 more than 7.
func partOf(total int64, q float64) int64 {
	// Ratios round to q from halfway between it and the float below.
	least := new(big.Rat).SetFloat64(math.Nextafter(q, 0))
	least.Add(least, new(big.Rat).SetFloat64(q))
	least.Mul(least, big.NewRat(total, 2))
	part := new(big.Int).Quo(least.Num(), least.Denom()).Int64()
	if !least.IsInt() {
		part++
	}
	return part
}

// selectKeys returns the key at which the weight so far reaches each target. The targets
// follow from the total weight.
func selectKeys[K Key](j *job, c *comm.Comm, name, where string, keys []K, problem error, targetsOf func(total int64) ([]int64, error)) ([]K, error) {
	if j.strategy != exactSplits || j.balance == byCounts {
		problem = errors.New("hypercube: a selection takes neither Counts nor the classic form")
	} else if j.keepTies {
		problem = errors.New("hypercube: a selection takes no KeepTies, since it moves no keys")
	}
	if err := j.open(c, name, "selects among "+order.TypeOf[K]().String()+" keys", len(keys), problem, ranks.Does("asks for the %s", where)); err != nil {
		return nil, err
	}
	h := held[K, struct{}]{keys: scratch.Numbers[K](j.frame, len(keys)), idx: make([]struct{}, len(keys))}
	raw.Move(h.keys, keys)
	h.sortOwn(j)
	j.lap(&j.stats.Sort)

	run := h.run(j)
	s, err := takeSurvey(j, &run, sampleOfKeys, nil)
	if err != nil {
		return nil, ownError(err)
	}
	end, err := setWeights(j, &run, s.reports, s.total)
	if err != nil {
		return nil, ownError(err)
	}
	targets, err := targetsOf(end.Weight)
	if err != nil {
		return nil, &comm.RankError{Err: err}
	}
	words, err := wordsReaching(j, &run, s.sample, end, targets)
	if err != nil {
		return nil, ownError(err)
	}
	selected := make([]K, len(words))
	for i, word := range words {
		selected[i] = order.KeyOf[K](word ^ j.flip())
	}
	j.lap(&j.stats.Split)
	j.report(j.statsOut, []int64{int64(len(selected))})
	return selected, nil
}

// wordsReaching returns the last word before the cut at each target. No word precedes the
// cut at 0, so that gets the first of all.
func wordsReaching(j *job, run *splitters.Run[uint64], first splitters.Sample[uint64], end splitters.Cut, targets []int64) ([]uint64, error) {
	ascending := slices.Sorted(slices.Values(targets))
	cuts, err := splitters.Find(j.Comm, j.frame, run, first, end, ascending)
	if err != nil {
		return nil, err
	}
	words := make([]uint64, len(targets))
	for i, target := range targets {
		if at, _ := slices.BinarySearch(ascending, target); cuts[at].Own > 0 {
			words[i] = run.At(cuts[at].Own - 1)
		} else if target == 0 && run.Len > 0 {
			words[i] = ^run.At(0) // the greatest complement is that of the least word
		}
	}
	if err := comm.Allreduce(j.Comm, words, comm.Max); err != nil {
		return nil, err
	}
	for i, target := range targets {
		if target == 0 {
			words[i] = ^words[i]
		}
	}
	return words, nil
}
