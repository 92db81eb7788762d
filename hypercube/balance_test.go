package hypercube_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
)

func TestCounts(t *testing.T) {
	for seed := range uint64(40) {
		parts := randomParts[float32](seed)
		sorted, positions := slices.Concat(sortcases.Sorted(parts)...), sortcases.Positions(parts)
		_, idx := sortcases.SortedWithIdx(parts)
		r, ends := rand.New(rand.NewPCG(seed, 1)), make([]int, len(parts)+1)
		for i := range ends {
			ends[i] = r.IntN(len(sorted) + 1)
		}
		slices.Sort(ends)
		ends[0], ends[len(parts)] = 0, len(sorted)

		err := local.Run(len(parts), func(c *comm.Comm) error {
			me := c.Rank()
			from, to := ends[me], ends[me+1]
			opts := []hypercube.Option{hypercube.Counts(to - from), hypercube.FanOut(int(seed % 2 * 2))}
			keys, err := hypercube.Sort(c, slices.Clone(parts[me]), opts...)
			if err := cmp.Or(err, sortcases.Same(keys, sorted[from:to])); err != nil {
				return err
			}
			_, got, err := hypercube.SortWithIdx(c, slices.Clone(parts[me]), positions[me], opts...)
			return cmp.Or(err, sortcases.Same(got, slices.Concat(idx...)[from:to]))
		})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

var weightDrawers = []func(r *rand.Rand) float64{
	func(r *rand.Rand) float64 { return r.Float64() },
	func(*rand.Rand) float64 { return 1 },
	func(r *rand.Rand) float64 { return math.Exp(8 * r.NormFloat64()) },
	func(r *rand.Rand) float64 { return float64(r.IntN(50) / 49) },
	func(r *rand.Rand) float64 { return math.MaxFloat64 * r.Float64() },
	func(r *rand.Rand) float64 { return math.SmallestNonzeroFloat64 * float64(r.IntN(9)) },
	func(*rand.Rand) float64 { return 0 },
}

func TestWeights(t *testing.T) {
	for seed := range uint64(56) {
		parts, r := randomParts[float64](seed), rand.New(rand.NewPCG(seed, 2))
		weights := sortcases.Clone(parts)
		for _, part := range weights {
			for i := range part {
				part[i] = weightDrawers[int(seed)%len(weightDrawers)](r)
			}
		}
		alone, carrying, carried := sortcases.Clone(parts), sortcases.Clone(parts), sortcases.Clone(weights)
		err := local.Run(len(parts), func(c *comm.Comm) (err error) {
			me := c.Rank()
			opts := []hypercube.Option{hypercube.Weights(weights[me]), hypercube.FanOut(int(seed % 2 * 2))}
			if alone[me], err = hypercube.Sort(c, alone[me], opts...); err != nil {
				return err
			}
			// The weights may be the payload itself.
			opts[0] = hypercube.Weights(carried[me])
			carrying[me], carried[me], err = hypercube.SortWithIdx(c, carrying[me], carried[me], opts...)
			return err
		})
		stable, _ := sortcases.SortedWithIdx(parts)
		err = cmp.Or(err, checkBalanced(carried),
			sortcases.Same(slices.Concat(alone...), slices.Concat(sortcases.Sorted(parts)...)),
			sortcases.Same(slices.Concat(carrying...), slices.Concat(stable...)))
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// checkBalanced checks, exactly, that no rank exceeds the mean by more than the heaviest.
func checkBalanced(weights [][]float64) error {
	sum := func(weights []float64) *big.Rat {
		total := new(big.Float).SetPrec(2200) // the whole range of float64
		for _, w := range weights {
			total.Add(total, big.NewFloat(w))
		}
		exact, _ := total.Rat(nil)
		return exact
	}
	all := append(slices.Concat(weights...), 0)
	limit := new(big.Rat).Quo(sum(all), big.NewRat(int64(len(weights)), 1))
	limit.Add(limit, sum([]float64{slices.Max(all)}))
	for rank, own := range weights {
		if sum(own).Cmp(limit) > 0 {
			return fmt.Errorf("rank %d weighs %s, over %s", rank, sum(own).FloatString(3), limit.FloatString(3))
		}
	}
	return nil
}

// checkRefusedByAll checks that every rank gets a RankError, and that the ranks can go on.
func checkRefusedByAll(t *testing.T, want string, call func(c *comm.Comm, isOdd bool) error) {
	t.Helper()
	err := local.Run(3, func(c *comm.Comm) error {
		err := call(c, c.Rank() == 1)
		if _, ok := errors.AsType[*comm.RankError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("rank %d got %v, want %q", c.Rank(), err, want)
		}
		_, err = hypercube.Sort(c, []int{1})
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestBadBalance(t *testing.T) {
	weights, counts := hypercube.Weights([]float64{1, 1}), hypercube.Counts(2)
	for want, opts := range map[string][]hypercube.Option{
		"weight 1 is -1":                 {weights, hypercube.Weights([]float64{1, -1})},
		"weight 0 is NaN":                {weights, hypercube.Weights([]float64{math.NaN(), 1})},
		"weight 0 is +Inf":               {weights, hypercube.Weights([]float64{math.Inf(1), 1})},
		"2 keys but 0 weights":           {weights, hypercube.Weights(nil)},
		"Counts(-1) is negative":         {counts, hypercube.Counts(-1)},
		"sum to 7, but there are 6 keys": {counts, hypercube.Counts(3)},
		"but there are 6 keys":           {counts, hypercube.Counts(math.MaxInt)},
		"Counts and Weights exclude":     {counts, weights, counts},
		"into given counts, but rank 0":  {hypercube.Using(), counts},
	} {
		checkRefusedByAll(t, want, func(c *comm.Comm, isOdd bool) error {
			keys, own := []int{2, 1}, opts[:1]
			if isOdd {
				own = opts[1:]
			}
			_, err := hypercube.Sort(c, keys, own...)
			if keys[0] != 2 {
				t.Errorf("%s: the keys were changed", want)
			}
			return err
		})
	}
}
