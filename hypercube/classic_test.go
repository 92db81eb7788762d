package hypercube_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/sortkernels"
)

// sortParts sorts a copy of parts, and returns each rank's result and statistics.
func sortParts[K hypercube.Key](t *testing.T, parts [][]K, opts ...hypercube.Option) ([][]K, []hypercube.Stats) {
	t.Helper()
	parts, stats := sortcases.Clone(parts), make([]hypercube.Stats, len(parts))
	err := local.Run(len(parts), func(c *comm.Comm) (err error) {
		me := c.Rank()
		parts[me], err = hypercube.Sort(c, parts[me], append(slices.Clip(opts), hypercube.WithStats(&stats[me]))...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return parts, stats
}

func checkClassic[K hypercube.Key](t *testing.T, parts [][]K) {
	t.Helper()
	want := slices.Concat(sortcases.Sorted(parts)...)
	up, _ := sortParts(t, parts, hypercube.Classic())
	down, _ := sortParts(t, parts, hypercube.Classic(), hypercube.Using(sortkernels.Descending()))
	reversed := slices.Concat(down...)
	slices.Reverse(reversed)
	if err := cmp.Or(sortcases.Same(slices.Concat(up...), want), sortcases.Same(reversed, want)); err != nil {
		t.Errorf("%T on %d ranks: %v", K(0), len(parts), err)
	}
}

func TestClassic(t *testing.T) {
	for _, input := range sortcases.All {
		for _, p := range []int{1, 2, 4, 16} {
			checkClassic(t, input.Parts(p, 1))
			checkClassic(t, input.Parts(p, 700))
		}
	}
	for seed := range uint64(12) {
		checkClassic(t, slices.Repeat(randomParts[float32](seed), 8)[:8])
		checkClassic(t, slices.Repeat(randomParts[int8](seed), 4)[:4])
	}
}

func TestSampledPivotsBalanceUniformKeys(t *testing.T) {
	for _, direction := range []hypercube.Option{hypercube.Using(), hypercube.Using(sortkernels.Descending())} {
		_, stats := sortParts(t, sortcases.All[0].Parts(16, 4000), hypercube.Classic(), direction)
		if s := stats[0]; float64(s.MaxLen) > 1.1*s.MeanLen {
			t.Errorf("a rank has %d keys, and the mean is %v", s.MaxLen, s.MeanLen)
		}
	}
}

var textbookKeys = [][]int32{{2, 8, 13, 16}, {6, 5, 10, 11}, {3, 4, 9, 12}, {7, 1, 14, 15}}

func withPivots(pivots ...int32) hypercube.Option { return hypercube.ClassicWithPivots(pivots) }

func TestGivenPivots(t *testing.T) {
	for want, opts := range map[string][]hypercube.Option{
		"[[1 2 3] [4 5 6 7 8] [9 10 11 12] [13 14 15 16]]":   {withPivots(3, 8, 12)},
		"[[1 2 3 4 5 6 7 8] [] [] [9 10 11 12 13 14 15 16]]": {withPivots(12, 8, 3)},
		"[[16 15 14 13 12] [11 10 9 8] [7 6 5 4 3] [2 1]]":   {withPivots(12, 8, 3), hypercube.Using(sortkernels.Descending())},
	} {
		if got, _ := sortParts(t, textbookKeys, opts...); fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestClassicRefusals(t *testing.T) {
	sortWith := func(opt hypercube.Option) func(*comm.Comm, []int32) error {
		return func(c *comm.Comm, keys []int32) error {
			_, err := hypercube.Sort(c, keys, opt)
			return err
		}
	}
	classic, given := sortWith(hypercube.Classic()), sortWith(withPivots(1, 2, 3))
	stable := func(c *comm.Comm, keys []int32) error {
		_, _, err := hypercube.SortWithIdx(c, keys, make([]int, len(keys)), hypercube.Classic())
		return err
	}
	for _, test := range []struct {
		ranks           int
		rankOne, others func(*comm.Comm, []int32) error
		want            string
	}{
		{6, classic, classic, "needs a power of two of ranks, not 6"},
		{4, classic, sortWith(hypercube.Using()), "rank 1: hypercube: it sorts int32 keys in ascending order in the classic form, but"},
		{4, given, classic, "with given pivots, but rank 0"},
		{4, sortWith(withPivots(1, 2)), given, "rank 1: hypercube: 2 pivots for 4 ranks, which need 3"},
		{4, sortWith(withPivots(1, 2, 4)), given, "rank 1: hypercube: its pivots differ"},
		{4, sortWith(hypercube.ClassicWithPivots([]float32{1, 2, 3})), given, "float32 pivots for int32 keys"},
		{4, stable, stable, "SortWithIdx has no classic form"},
	} {
		err := local.Run(test.ranks, func(c *comm.Comm) error {
			keys, sort := []int32{3, 1, 2}, test.others
			if c.Rank() == 1 {
				sort = test.rankOne
			}
			err := sort(c, keys)
			if _, ok := errors.AsType[*comm.RankError](err); !ok || !strings.Contains(err.Error(), test.want) {
				t.Errorf("rank %d got %v, want %q", c.Rank(), err, test.want)
			}
			return cmp.Or(sortcases.Same(keys, []int32{3, 1, 2}), sortWith(hypercube.Using())(c, keys))
		})
		if err != nil {
			t.Errorf("%s: %v", test.want, err)
		}
	}
}

func TestClassicFaults(t *testing.T) {
	for _, opt := range []hypercube.Option{hypercube.Classic(), withPivots(3, 8, 12)} {
		want, _ := sortParts(t, textbookKeys, opt)
		faulttest.Check(t, len(textbookKeys), func(c *comm.Comm) error {
			keys, err := hypercube.Sort(c, slices.Clone(textbookKeys[c.Rank()]), opt)
			return cmp.Or(err, sortcases.Same(keys, want[c.Rank()]))
		})
	}
}
