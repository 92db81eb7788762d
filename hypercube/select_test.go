package hypercube_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/sortkernels"
)

func TestSelect(t *testing.T) {
	for seed := range uint64(30) {
		parts, r := randomParts[float32](seed), rand.New(rand.NewPCG(seed, 5))
		all, opt := slices.Concat(sortcases.Sorted(parts)...), hypercube.Using()
		if seed%4 == 0 {
			slices.Reverse(all)
			opt = hypercube.Using(sortkernels.Descending())
		}
		var positions []int64
		var want []float32
		for range min(r.IntN(9), len(all)) {
			i := []int{0, len(all) - 1, r.IntN(len(all)), r.IntN(len(all))}[r.IntN(4)]
			positions, want = append(positions, int64(i)), append(want, all[i])
		}
		err := local.Run(len(parts), func(c *comm.Comm) error {
			keys := slices.Clone(parts[c.Rank()])
			got, err := hypercube.Select(c, keys, positions, opt)
			return cmp.Or(err, sortcases.Same(got, want), sortcases.Same(keys, parts[c.Rank()]))
		})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestQuantiles(t *testing.T) {
	parts, weights := [][]int{{40, 10}, {}, {30, 20}}, [][]float64{{5, 1}, {}, {1, 1}}
	fractions := []float64{0, 0.25, 0.26, 0.5, 1}
	err := local.Run(len(parts), func(c *comm.Comm) error {
		plain, err := hypercube.Quantiles(c, parts[c.Rank()], fractions)
		if err := cmp.Or(err, sortcases.Same(plain, []int{10, 10, 20, 20, 40})); err != nil {
			return err
		}
		weighted, err := hypercube.Quantiles(c, parts[c.Rank()], fractions, hypercube.Weights(weights[c.Rank()]))
		return cmp.Or(err, sortcases.Same(weighted, []int{10, 20, 30, 40, 40}))
	})
	if err != nil {
		t.Error(err)
	}
}

func TestQuantilesOfKeysThatWeighNothing(t *testing.T) {
	parts, weights := [][]int32{{30, 20}, {}, {50, -10, 40}}, [][]float64{{1, 0}, {}, {0, 0, 1}}
	fractions := []float64{1, 0, 1e-300, 0.5, 0}
	for _, test := range []struct {
		direction hypercube.Option
		want      []int32
	}{
		{hypercube.Using(), []int32{40, -10, 30, 30, -10}},
		{hypercube.Using(sortkernels.Descending()), []int32{30, 50, 40, 40, 50}},
	} {
		err := local.Run(len(parts), func(c *comm.Comm) error {
			found, err := hypercube.Quantiles(c, parts[c.Rank()], fractions, hypercube.Weights(weights[c.Rank()]), test.direction)
			return cmp.Or(err, sortcases.Same(found, test.want))
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// Neither a fraction such as 0.07 nor a sum of weights such as 0.1 is exact as a float.
func TestQuantilesOnTheirBorders(t *testing.T) {
	const n = 100
	keys, fractions := make([]int, n), make([]float64, n)
	for i := range keys {
		keys[i], fractions[i] = i, float64(i+1)/n
	}
	err := local.Run(2, func(c *comm.Comm) error {
		own := keys[c.Rank()*n/2:][:n/2]
		found, err := hypercube.Quantiles(c, own, fractions)
		if err := cmp.Or(err, sortcases.Same(found, keys)); err != nil {
			return err
		}
		for _, weight := range []float64{1, 0.1, 0.3, 1.0 / 3, 1e-310} {
			found, err := hypercube.Quantiles(c, own, fractions, hypercube.Weights(slices.Repeat([]float64{weight}, len(own))))
			if err := cmp.Or(err, sortcases.Same(found, keys)); err != nil {
				return fmt.Errorf("weights of %v: %w", weight, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestSelectMovesNoBulkData(t *testing.T) {
	const p, m = 4, 200_000
	err := local.Run(p, func(c *comm.Comm) error {
		trace := tracer{Space: c.Space()}
		_, err := hypercube.Quantiles(comm.New(&trace), sortcases.All[0].Keys(c.Rank(), p, m), []float64{0.5, 0.99})
		if err == nil && trace.bytesSent > m*keyBytes/20 {
			return fmt.Errorf("it sent %d bytes", trace.bytesSent)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestBadSelections(t *testing.T) {
	checkRefusedByAll(t, "position 3 among 3 keys", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Select(c, []int{1}, []int64{3})
		return err
	})
	checkRefusedByAll(t, "it asks for the positions [1]", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Select(c, []int{1}, []int64{int64(c.Rank())})
		return err
	})
	checkRefusedByAll(t, "the fraction 2 is not", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Quantiles(c, []int{1}, []float64{float64(c.Rank() / 2 * 2)})
		return err
	})
	checkRefusedByAll(t, "Quantiles of no keys", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Quantiles(c, []int{}, []float64{0.5})
		return err
	})
	checkRefusedByAll(t, "out of order", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.SplittersOf(c, []int{-c.Rank()})
		return err
	})
}

func TestSplittersFindTheOwner(t *testing.T) {
	parts := [][]int{{10, 20}, {}, {20, 20}, {30, 40}, {}}
	err := local.Run(len(parts), func(c *comm.Comm) error {
		s, err := hypercube.SplittersOf(c, parts[c.Rank()])
		for key, want := range map[int]int{5: 0, 20: 0, 21: 3, 40: 3, 99: 3} {
			if got := s.Owner(key); got != want {
				t.Errorf("the owner of %d is %d, want %d", key, got, want)
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
