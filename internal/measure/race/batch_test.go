package race

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/internal/measure/workload"
)

func argsort(keys []int64) []int {
	positions := make([]int, len(keys))
	for i := range positions {
		positions[i] = i
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return positions
}

func sortWithIdx(keys []int64, idx []int32) {
	oldKeys, oldIdx := slices.Clone(keys), slices.Clone(idx)
	for to, from := range argsort(keys) {
		keys[to], idx[to] = oldKeys[from], oldIdx[from]
	}
}

func TestContestantsSortTheSameFreshArrays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dealt int32
		b := NewBatch(BatchKeys/2, func(keys []int32) error {
			dealt++
			keys[len(keys)-1] = -dealt
			return nil
		})
		var seen []int32
		sort := func(keys []int32) {
			number := -keys[len(keys)-1]
			seen = append(seen, number)
			time.Sleep(time.Duration(number))
			slices.Sort(keys)
		}
		times, err := Schedule{Rounds: 2}.Run(t.Context(), b.Heat(b.Sort("a", sort), b.Sort("b", sort)))
		if err != nil {
			t.Fatal(err)
		}
		if want := []int32{1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 5, 6}; !slices.Equal(seen, want) {
			t.Errorf("the contestants saw arrays %v, want %v", seen, want)
		}
		if want := (Times{3 + 4, 5 + 6}); !slices.Equal(times[0], want) {
			t.Errorf("got times %v, want %v", times[0], want)
		}
	})
}

func TestBatchHoldsWholeArrays(t *testing.T) {
	for n, arrays := range map[int]int{1000: 65, BatchKeys: 1, BatchKeys + 1: 1} {
		if b := NewBatch[int8](n, nil); b.Arrays() != arrays || b.Len() != arrays*n {
			t.Errorf("a batch of arrays of %d has %d keys in %d arrays", n, b.Len(), b.Arrays())
		}
	}
}

func TestAColumnIsCutIntoConsecutiveSlices(t *testing.T) {
	b := CutIntoBatch([]int{7, 6, 5, 4, 3, 2, 1}, 3)
	var seen []int
	sort := func(keys []int) {
		seen = append(seen, keys...)
		slices.Sort(keys)
	}
	if _, err := (Schedule{Rounds: 1}).Run(t.Context(), b.Heat(b.Sort("a", sort))); err != nil {
		t.Fatal(err)
	}
	if want := slices.Repeat([]int{7, 6, 5, 4, 3, 2}, 2); !slices.Equal(seen, want) {
		t.Errorf("two rounds sorted %v, want %v", seen, want)
	}
}

func TestOnlyWrongResultsAreCaught(t *testing.T) {
	b := NewBatch(100, Generated[int64](workload.TwoValues, rand.New(rand.NewPCG(1, 2))))
	pairs := WithIdx[int32](b)

	// Each of these spoils only the last array.
	var calls int
	isLast := func() bool {
		calls++
		return calls == b.Arrays()
	}
	sort := func(name string, spoil func([]int64)) Contestant {
		return b.Sort(name, func(keys []int64) {
			if slices.Sort(keys); isLast() {
				spoil(keys)
			}
		})
	}
	carry := func(name string, spoil func([]int32)) Contestant {
		return pairs.SortWithIdx(name, func(keys []int64, idx []int32) {
			if sortWithIdx(keys, idx); isLast() {
				spoil(idx)
			}
		})
	}
	arg := func(name string, spoil func([]int) []int) Contestant {
		return b.Argsort(name, func(keys []int64) []int {
			if isLast() {
				return spoil(argsort(keys))
			}
			return argsort(keys)
		})
	}

	right := b.Heat(b.Sort("keys", slices.Sort), pairs.SortWithIdx("pairs", sortWithIdx), b.Argsort("positions", argsort))
	if _, err := (Schedule{Rounds: 1}).Run(t.Context(), right); err != nil {
		t.Error(err)
	}
	for _, wrong := range []Contestant{
		sort("unsorted", slices.Reverse),
		sort("lost key", func(keys []int64) { keys[0]-- }),
		carry("unstable", func(idx []int32) { slices.Reverse(idx[:2]) }),
		carry("lost index", func(idx []int32) { idx[0] = -1 }),
		arg("unstable positions", func(p []int) []int { return slices.Concat(p[1:2], p[:1], p[2:]) }),
		arg("repeated position", func(p []int) []int { return append(p[:99], p[98]) }),
		arg("position out of range", func(p []int) []int { return append(p[:99], 100) }),
		arg("too few positions", func(p []int) []int { return p[1:] }),
	} {
		calls = 0
		_, err := Schedule{}.Run(t.Context(), b.Heat(wrong))
		if !errors.Is(err, ErrWrong) || !strings.HasPrefix(err.Error(), wrong.Name) {
			t.Errorf("%s: got error %v", wrong.Name, err)
		}
	}
}

func TestStretches(t *testing.T) {
	pool := []int{0, 1, 2, 3, 4}
	source := Stretches(pool, rand.New(rand.NewPCG(1, 2)))
	seen := map[[3]int]bool{}
	for range 50 {
		var keys [3]int
		if err := source(keys[:]); err != nil {
			t.Fatal(err)
		}
		seen[keys] = true
	}
	if len(seen) != 3 || !seen[[3]int{0, 1, 2}] || !seen[[3]int{1, 2, 3}] || !seen[[3]int{2, 3, 4}] {
		t.Errorf("got stretches %v", seen)
	}

	long := slices.Repeat([]int{-1}, 100)
	if err := source(long); err != nil {
		t.Fatal(err)
	}
	if slices.Sort(long); !slices.Equal(slices.Compact(long), pool) {
		t.Errorf("an array longer than the pool has values %v", long)
	}
}
