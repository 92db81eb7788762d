package sortkernels

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/testing/steady"
)

func wantPanic(t *testing.T, want string, call func()) {
	t.Helper()
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, want) {
			t.Errorf("panic %q, want %q", message, want)
		}
	}()
	call()
}

func TestBadRunsAndSegmentsPanicBeforeWriting(t *testing.T) {
	keys, idx := []int{2, 1, 0}, []int{0, 2, 3}
	for want, call := range map[string]func(){
		"MergeAll of 4 keys into 3":        func() { MergeAll(keys, [][]int{idx, nil, idx[:1]}) },
		"MergeAll of 0 keys into 3":        func() { MergeAll(keys, nil) },
		"overlaps an input":                func() { MergeAll(keys, [][]int{idx[:1], idx[:1], keys[2:]}) },
		"offsets[2] is 1, less than the 2": func() { SortSegments(keys, []int{0, 2, 1}) },
		"offsets from -1 to 2, but 3 keys": func() { SortSegments(keys, []int{-1, 2}) },
		"offsets from 4 to 4, but 3 keys":  func() { SortSegments(keys, []int{4}) },
		"offsets from 0 to 4, but 3 keys":  func() { SortSegmentsWithIdx(keys, idx, []int{0, 2, 4}) },
		"3 keys, but idx has length 2":     func() { SortSegmentsWithIdx(keys, idx[:2], []int{0, 2}) },
		"idx overlaps keys":                func() { SortSegmentsWithIdx(keys, keys, []int{0, 2}) },
		"offsets overlaps a slice":         func() { SortSegments(idx, idx) },
		"a slice that is to be sorted":     func() { SortSegmentsWithIdx(keys, idx, idx) },
	} {
		wantPanic(t, want, call)
		sameBits(t, want, slices.Concat(keys, idx), []int{2, 1, 0, 0, 2, 3})
	}
}

func TestUniqueRunsAndSegmentsDoNotAllocate(t *testing.T) {
	skipUnderRace(t)
	r := rand.New(rand.NewPCG(1, 1))
	for _, d := range []workload.Distribution{workload.Uniform, workload.MostlyOne, workload.Range1000, workload.FewDistinct, workload.FortyValues} {
		for _, n := range []int{10, 10_000} {
			source := workload.Make[int64](d, n, 1)
			keys, names := make([]int64, n), make([]string, n)
			runs, offsets := cutAtRandom(wantSorted(source, true), 5, r), offsetsWithin(0, n, 20, r)
			for name, call := range map[string]func(){
				"Unique":              func() { Unique(keys, Descending()); Unique(names) },
				"MergeAll":            func() { MergeAll(keys, runs, Descending()) },
				"SortSegments":        func() { SortSegments(keys, offsets, Descending()) },
				"SortSegmentsWithIdx": func() { SortSegmentsWithIdx(keys, names, offsets) },
			} {
				if allocs := steady.Allocs(func() { copy(keys, source); call() }); allocs > 0 {
					t.Errorf("%s of %d %s keys allocates %v times", name, n, d, allocs)
				}
			}
		}
	}
}
