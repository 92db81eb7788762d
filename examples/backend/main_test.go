package main

import (
	"cmp"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/nas"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
)

func Example() {
	main()
	// Output: [[2 3 4 5] [6 7 8 9] [10 12 13 16]]
}

func TestConformance(t *testing.T) {
	for _, ranks := range []int{1, 2, 5} {
		if err := run(ranks, func(c *comm.Comm) error { return commtest.TestSpace(c.Space()) }); err != nil {
			t.Errorf("%d ranks: %v", ranks, err)
		}
	}
}

func TestSorts(t *testing.T) {
	for _, input := range sortcases.All {
		parts := input.Parts(5, 700)
		positions := sortcases.Positions(parts)
		want, wantIdx := sortcases.SortedWithIdx(parts)
		err := run(len(parts), func(c *comm.Comm) error {
			me := c.Rank()
			keys, err := hypercube.Sort(c, slices.Clone(parts[me]))
			if err := cmp.Or(err, sortcases.Same(keys, want[me])); err != nil {
				return err
			}
			keys, idx, err := hypercube.SortWithIdx(c, parts[me], positions[me])
			return cmp.Or(err, sortcases.Same(keys, want[me]), sortcases.Same(idx, wantIdx[me]))
		})
		if err != nil {
			t.Errorf("%s: %v", input.Name, err)
		}
	}
}

func TestCountingSort(t *testing.T) {
	err := run(3, func(c *comm.Comm) error {
		return nas.S.Verify(c, func(keys []int32) error { return countingsort.Sort(c, keys) })
	})
	if err != nil {
		t.Error(err)
	}
}
