package hypercube_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/orderby"
)

func TestFaultsInSorts(t *testing.T) {
	const few, many = 20, 800 // keys that are gathered outright, and too many for that
	for name, path := range map[string]struct {
		p, m int
		opt  hypercube.Option
	}{
		"outright":   {3, few, hypercube.Using()},
		"two ranks":  {2, 2 * many, hypercube.Using()},
		"one level":  {3, many, hypercube.Using()},
		"two levels": {3, many, hypercube.FanOut(2)},
		"counts":     {3, many, hypercube.Counts(many)},
		"ties":       {3, many, hypercube.KeepTies()},
		"weights":    {3, few, hypercube.Weights(slices.Repeat([]float64{2}, few))},
	} {
		t.Run(name, func(t *testing.T) {
			parts := sortcases.All[0].Parts(path.p, path.m)
			positions := sortcases.Positions(parts)
			want, wantIdx := sortcases.SortedWithIdx(parts)
			faulttest.Check(t, path.p, func(c *comm.Comm) error {
				keys, err := hypercube.Sort(c, slices.Clone(parts[c.Rank()]), path.opt)
				return cmp.Or(err, sortcases.Same(keys, want[c.Rank()]))
			})
			faulttest.Check(t, path.p, func(c *comm.Comm) error {
				me := c.Rank()
				keys, idx, err := hypercube.SortWithIdx(c, slices.Clone(parts[me]), slices.Clone(positions[me]), path.opt)
				return cmp.Or(err, sortcases.Same(keys, want[me]), sortcases.Same(idx, wantIdx[me]))
			})
		})
	}
}

func TestFaultsInOrders(t *testing.T) {
	const p, k = 3, 5
	tab := drawTable(rand.New(rand.NewPCG(1, 1)), p, 1000)
	for _, ordering := range []int{0, 3} { // one that fits a word, and one that does not
		all := orderby.Argsort(tab.by(ordering, 0, len(tab.id)))
		tops := [p][]int{all[:k]}
		faulttest.Check(t, p, func(c *comm.Comm) error {
			from, to := tab.starts[c.Rank()], tab.starts[c.Rank()+1]
			s, err := hypercube.Order(c, tab.by(ordering, from, to))
			if err != nil {
				return err
			}
			return checkOrder(s, tab.id[from:to], sortcases.Deal(all, p)[c.Rank()])
		})
		faulttest.Check(t, p, func(c *comm.Comm) error {
			from, to := tab.starts[c.Rank()], tab.starts[c.Rank()+1]
			s, err := hypercube.Top(c, k, tab.by(ordering, from, to))
			if err != nil {
				return err
			}
			return checkOrder(s, tab.id[from:to], tops[c.Rank()])
		})
	}
}

func TestFaultsInSelections(t *testing.T) {
	parts := sortcases.Sorted(sortcases.All[0].Parts(3, 200))
	faulttest.Check(t, len(parts), func(c *comm.Comm) error {
		keys, err := hypercube.Select(c, parts[c.Rank()], []int64{277})
		if err := cmp.Or(err, sortcases.Same(keys, parts[1][77:78])); err != nil {
			return err
		}
		s, err := hypercube.SplittersOf(c, parts[c.Rank()])
		if err == nil && s.Owner(keys[0]) != 1 {
			return fmt.Errorf("the owner is %d", s.Owner(keys[0]))
		}
		return err
	})
}
