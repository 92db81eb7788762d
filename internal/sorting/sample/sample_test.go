package sample

import (
	"math"
	"slices"
	"testing"
)

// sampleOf returns words a thousand apart, each as often as it says.
func sampleOf(copies ...int) (s Sample[uint64]) {
	for i, n := range copies {
		s = append(s, slices.Repeat([]uint64{uint64(1000 * i)}, n)...)
	}
	return s
}

func ones(n int) []int { return slices.Repeat([]int{1}, n) }

func TestValues(t *testing.T) {
	for name, test := range map[string]struct {
		copies []int
		want   int
	}{
		"no repeats":      {ones(32), math.MaxInt},
		"all seen often":  {[]int{8, 8, 8, 8}, 4},
		"some seen once":  {append(ones(14), 2, 2, 2, 2, 2, 2, 3, 3), 22 + 13},
		"a long tail too": {append(ones(20), 12), 21 + 190},
	} {
		if got := sampleOf(test.copies...).Values(); got != test.want {
			t.Errorf("%s: %d values, want %d", name, got, test.want)
		}
	}
}

func TestClusterLeavesOutliersOut(t *testing.T) {
	cluster := Sample[uint64]{1 << 60, 1<<60 + 5, 1<<60 + 9}
	for _, s := range []Sample[uint64]{
		slices.Concat(Sample[uint64]{7, 7, 7, 7}, cluster),
		append(slices.Clone(cluster), math.MaxUint64),
	} {
		if got := s.Cluster(); !slices.Equal(got, cluster) {
			t.Errorf("the cluster of %v is %v", s, got)
		}
	}
}

func TestSparse(t *testing.T) {
	// Ten keys lie in each gap of a thousand.
	s := sampleOf(ones(32)...)
	if !s.Sparse(320, 4) || s.Sparse(320, 8) || !sampleOf(16, 16).Sparse(320, 8) {
		t.Error("keys a hundred apart differ above 4 bits and not above 8, and equal keys never matter")
	}
}
