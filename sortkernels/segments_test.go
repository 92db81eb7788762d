package sortkernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/testing/guard"
)

// offsetsWithin cuts from..to into segments of up to a length, and a few far longer ones.
func offsetsWithin(from, to, longest int, r *rand.Rand) []int {
	offsets := []int{from}
	for from < to {
		length := r.IntN(longest + 1)
		if r.IntN(100) == 0 {
			length = r.IntN(20 * longest)
		}
		from = min(from+length, to)
		offsets = append(offsets, from)
	}
	return offsets
}

// wantSegments returns the keys after SortSegments, and their positions after SortSegmentsWithIdx.
func wantSegments[K Key](keys []K, offsets []int, descending bool) (sorted []K, positions []int) {
	sorted, positions = slices.Clone(keys), upTo(len(keys))
	for i := 1; i < len(offsets); i++ {
		from, to := offsets[i-1], offsets[i]
		copy(sorted[from:], wantSorted(keys[from:to], descending))
		copy(positions[from:], permuted(positions[from:to], wantOrder(keys[from:to], descending)))
	}
	return sorted, positions
}

// checkSegments compares both sorts with the reference. The variants must agree in direction.
func checkSegments[K Key](t failer, what string, keys []K, offsets []int, variants []variant) {
	t.Helper()
	sorted, positions := wantSegments(keys, offsets, variants[0].plan.Descending)
	for _, v := range variants {
		got, what := slices.Clone(keys), fmt.Sprintf("%s of %d %T at %d offsets on %s", what, len(keys), K(0), len(offsets), v.name)
		SortSegments(got, offsets, v.option)
		sameBits(t, "SortSegments: "+what, got, sorted)

		got, idx := slices.Clone(keys), upTo(len(keys))
		SortSegmentsWithIdx(got, idx, offsets, v.option)
		sameBits(t, "payload: "+what, idx, positions)
		sameBits(t, "carried keys: "+what, got, permuted(keys, positions))
	}
}

func segmentsMatchReference[K Key](t *rapid.T) {
	keys, r := drawKeys[K](t), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "lengths"), 0))
	from := rapid.IntRange(0, len(keys)/8).Draw(t, "from")
	to := len(keys) - rapid.IntRange(0, len(keys)/8).Draw(t, "left")
	offsets := offsetsWithin(from, to, rapid.IntRange(1, 200).Draw(t, "longest"), r)
	checkSegments(t, "keys", keys, offsets, []variant{drawVariant(t, drawDirection(t)...)})
}

func TestSegmentsOfAnyKeys(t *testing.T) {
	checkOneOf(t,
		segmentsMatchReference[float64], segmentsMatchReference[uint64], segmentsMatchReference[int64], segmentsMatchReference[celsius],
		segmentsMatchReference[uint32], segmentsMatchReference[int32], segmentsMatchReference[int16], segmentsMatchReference[uint8])
}

func TestSegmentsOfSpecialValues(t *testing.T) {
	const n = 1500
	r := rand.New(rand.NewPCG(1, 1))
	for _, longest := range []int{1, 4, 5, 8, 12, 16, 17, 40} {
		for _, variants := range [][]variant{ascending, descending} {
			checkSegments(t, "special values", drawFrom(specials[float32](), n, r), offsetsWithin(0, n, longest, r), variants)
			checkSegments(t, "special values", drawFrom(specials[int64](), n, r), offsetsWithin(0, n, longest, r), variants)
		}
	}
}

func TestSegmentsOnThreads(t *testing.T) {
	const n = 20_000
	r, keys := rand.New(rand.NewPCG(2, 2)), workload.Make[int32](workload.Uniform, n, 2)
	threaded := slices.DeleteFunc(slices.Clone(ascending), func(v variant) bool { return v.plan.Threads == 1 })
	for _, offsets := range [][]int{
		nil, {n}, {0, n}, {7, 7, 7}, {0, 0, 0, n, n, n}, {0, n / 2, n}, offsetsWithin(0, n, 9, r),
		slices.Concat(offsetsWithin(0, 900, 9, r), offsetsWithin(n-900, n, 9, r)),
	} {
		checkSegments(t, "uniform", keys, offsets, threaded)
	}
}

func TestSegmentsBetweenGuardPages(t *testing.T) {
	const longest = 400
	r, keyRegion, offsetRegion := rand.New(rand.NewPCG(3, 3)), guard.NewRegion[float32](t, longest), guard.NewRegion[int](t, 4*longest)
	for n := range longest {
		keys, offsets := workload.Make[float32](workload.RandomBits, n, 3), offsetsWithin(0, n, 2+n%16, r)
		want, _ := wantSegments(keys, offsets, false)
		for _, v := range untuned(ascending) {
			for _, where := range []guard.Placement{guard.AtStart, guard.AtEnd} {
				got := keyRegion.Place(keys, where)
				SortSegments(got, offsetRegion.Place(offsets, where), v.option)
				sameBits(t, "SortSegments on "+v.name, got, want)
				keyRegion.Check()
			}
		}
	}
}

func TestSegmentsCarryPointers(t *testing.T) {
	const n = 3000
	keys, offsets := workload.Make[float64](workload.FortyValues, n, 4), offsetsWithin(0, n, 30, rand.New(rand.NewPCG(4, 4)))
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	_, positions := wantSegments(keys, offsets, false)
	for _, v := range ascending {
		got := slices.Clone(names)
		if SortSegmentsWithIdx(slices.Clone(keys), got, offsets, v.option); !slices.Equal(got, permuted(names, positions)) {
			t.Errorf("%s: the payload is wrong", v.name)
		}
	}
}

func TestOneBadOffsetAmongManyPanicsBeforeWriting(t *testing.T) {
	const n = 80
	keys := wantSorted(upTo(2*n), true)
	for _, v := range untuned(ascending) {
		for i := range n {
			for _, bad := range []int{math.MinInt, -1, len(keys) + 1, math.MaxInt} {
				got, offsets := slices.Clone(keys), make([]int, n)
				for j := range offsets {
					offsets[j] = 2 * j
				}
				offsets[i] = bad
				wantPanic(t, "sortkernels: offsets", func() { SortSegments(got, offsets, v.option) })
				sameBits(t, "the keys", got, keys)
			}
		}
	}
}
