package workload

import (
	"slices"
	"testing"
)

const testKeys = 10_000

func descents(keys []int64) (count int) {
	for i := 1; i < len(keys); i++ {
		if keys[i] < keys[i-1] {
			count++
		}
	}
	return count
}

func distinct(keys []int64) int { return len(slices.Compact(slices.Sorted(slices.Values(keys)))) }

func TestAlmostSortedKeysDescendRarely(t *testing.T) {
	for d, want := range map[Distribution]int{OneSwap: 1, GreatestFirst: 1, FewMisplaced: few, FewRuns: few - 1} {
		if got := descents(Make[int64](d, testKeys, 1)); got != want {
			t.Errorf("%s has %d descents, want %d", d, got, want)
		}
	}
}

func TestMove(t *testing.T) {
	for _, test := range []struct {
		from, to int
		want     []int
	}{
		{0, 2, []int{1, 2, 0, 3}},
		{3, 0, []int{3, 0, 1, 2}},
		{3, 3, []int{0, 1, 2, 3}},
	} {
		keys := []int{0, 1, 2, 3}
		move(keys, test.from, test.to)
		if !slices.Equal(keys, test.want) {
			t.Errorf("a move from %d to %d gave %v, want %v", test.from, test.to, keys, test.want)
		}
	}
}

func TestRepeats(t *testing.T) {
	if got := distinct(Make[int64](FortyValues, testKeys, 1)); got != 40 {
		t.Errorf("%s has %d values", FortyValues, got)
	}
	others := slices.DeleteFunc(Make[int64](MostlyZero, testKeys, 1), func(key int64) bool { return key == 0 })
	if got := len(others); got < 400 || got > 600 {
		t.Errorf("%s has %d keys that are not zero, want about 500", MostlyZero, got)
	}
}

func TestTightClustersHoldAboutThreeKeys(t *testing.T) {
	keys := Make[int64](TightClusters, testKeys, 1)
	values := distinct(keys)
	for i := range keys {
		keys[i] >>= 8
	}
	if clusters := distinct(keys); clusters < 3100 || clusters > 3600 || values < 9800 {
		t.Errorf("%d keys have %d values in %d clusters", testKeys, values, clusters)
	}
}

func TestShortInputsDependOnlyOnTheSeed(t *testing.T) {
	for _, d := range All {
		for n := range 10 {
			if a, b := Make[int8](d, n, 1), Make[int8](d, n, 1); !slices.Equal(a, b) {
				t.Errorf("%s gave %v and then %v", d, a, b)
			}
		}
	}
}
