package distinct

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

func TestAgainstSlices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 65, 700} {
		for _, width := range []uint64{1, 64, 65, maxSpread * 700, maxSpread*700 + 500, 1 << 40, math.MaxUint64} {
			// Values wrap round from the greatest to the least.
			for _, lo := range []int64{0, -30, math.MinInt64, math.MaxInt64 - 63} {
				values := make([]int64, n)
				for i := range values {
					values[i] = lo + int64(random.Uint64N(width))
				}
				check(t, values)
				check(t, slices.Sorted(slices.Values(values)))
			}
		}
	}
}

func check(t *testing.T, values []int64) {
	t.Helper()
	f := scratch.OpenFrame()
	defer f.Close()
	original := slices.Clone(values)
	want := slices.Compact(slices.Sorted(slices.Values(values)))
	numbered, numbers := Number(f, values)
	found, firsts := Firsts(f, values)
	if !slices.Equal(numbered, want) || !slices.Equal(found, want) || All(f, values) != (len(want) == len(values)) {
		t.Fatalf("of %v: Number gives %v, Firsts %v, and All %t", original, numbered, found, All(f, values))
	}
	for i, value := range original {
		if values[i] != value || want[numbers[i]] != value || firsts[numbers[i]] != slices.Index(original, value) {
			t.Fatalf("of %v: value %d has number %d, which first occurs at %d", original, i, numbers[i], firsts[numbers[i]])
		}
	}
}
