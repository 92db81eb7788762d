package plan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPlacesKeepTheirIndexes(t *testing.T) {
	run := make([]int, minRun)
	for i := range run {
		run[i] = 100 + i
	}
	shuffledRun := slices.Clone(run)
	shuffledRun[3], shuffledRun[4] = run[4], run[3]
	for _, test := range []struct {
		indexes []int
		runs    int
	}{
		{nil, 0}, {[]int{7}, 1}, {run[:3], 1}, {[]int{5, 5}, 0}, {shuffledRun, 0},
		{slices.Concat([]int{9, 2}, run, run[1:], run, []int{0}), 2},
		{[]int{math.MaxInt, 3, math.MaxInt - 9, math.MaxInt / 2, math.MaxInt/2 + 1, 1}, 0}, // past 32 bits
		{[]int{3, -1, math.MinInt, 0}, 0},                                                  // New lists a bad position before it refuses it
	} {
		var got []int
		runs := 0
		for _, seg := range newPlaces(test.indexes) {
			if seg.offsets == nil {
				runs++
			}
			for i := range seg.n {
				got = append(got, seg.at(i))
			}
		}
		if !slices.Equal(got, test.indexes) || runs != test.runs {
			t.Errorf("%v became %v with %d runs, want %d", test.indexes, got, runs, test.runs)
		}
	}
}

func TestEveryLongRunIsFound(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		indexes, next := []int{-5}, 0
		var want []run
		for range 2 + r.IntN(8) {
			start, n := len(indexes), 1+r.IntN(3*minRun)
			for range n {
				indexes, next = append(indexes, next), next+1
			}
			if next++; n >= minRun {
				want = append(want, run{start, start + n})
			}
		}
		if got := findRuns(indexes); !slices.Equal(got, want) {
			t.Fatalf("%v has the runs %v, not %v", indexes, want, got)
		}
	}
}

func TestMarkedPlacesKeepTheirIndexes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var marks []uint64
		for range r.IntN(6) {
			word := []uint64{0, math.MaxUint64, math.MaxUint64 - 1, r.Uint64()}[r.IntN(4)]
			marks = append(marks, slices.Repeat([]uint64{word}, r.IntN(3*maxMarks/markBits))...)
		}
		var want []int
		for i := range len(marks) * markBits {
			if marks[i/markBits]>>(i%markBits)&1 == 1 {
				want = append(want, i)
			}
		}
		if got := slices.Collect(markedPlaces(marks).all()); !slices.Equal(got, want) {
			t.Fatalf("the marks %x became %v", marks, got)
		}
	}
}
