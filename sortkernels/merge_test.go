package sortkernels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/measure/workload"
)

// cutAtRandom cuts keys into some runs, of which any may be empty.
func cutAtRandom[K Key](keys []K, count int, r *rand.Rand) (runs [][]K) {
	for ; count > 1; count-- {
		n := min(r.IntN(2*len(keys)/count+1), len(keys))
		runs, keys = append(runs, keys[:n]), keys[n:]
	}
	return append(runs, keys)
}

// checkMergeAll sorts the runs stably, which leaves their zeros and NaNs mixed, and merges them. The
// variants must agree in direction.
func checkMergeAll[K Key](t failer, what string, runs [][]K, variants []variant) {
	t.Helper()
	descends := variants[0].plan.Descending
	for i, run := range runs {
		runs[i] = permuted(run, wantOrder(run, descends))
	}
	keys := slices.Concat(runs...)
	want := wantSorted(keys, descends)
	for _, v := range variants {
		got, what := make([]K, len(keys)), fmt.Sprintf("MergeAll: %s of %d %T in %d runs on %s", what, len(keys), K(0), len(runs), v.name)
		MergeAll(got, runs, v.option)
		sameBits(t, what, got, want)
		sameBits(t, what+", its runs", slices.Concat(runs...), keys)
	}
}

func mergeAllMatchesReference[K Key](t *rapid.T) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "cuts"), 0))
	runs := cutAtRandom(drawKeys[K](t), rapid.IntRange(1, 70).Draw(t, "count"), r)
	checkMergeAll(t, "keys", runs, []variant{drawVariant(t, drawDirection(t)...)})
}

func TestMergeAllOfAnyKeys(t *testing.T) {
	checkOneOf(t,
		mergeAllMatchesReference[float64], mergeAllMatchesReference[uint64], mergeAllMatchesReference[celsius],
		mergeAllMatchesReference[int32], mergeAllMatchesReference[int16], mergeAllMatchesReference[uint8])
}

// These take several windows.
func TestMergeAllOfLongRuns(t *testing.T) {
	const n = 40_000
	r, counts := rand.New(rand.NewPCG(1, 1)), []int{3, 4, 7, 16, 64}
	for i, d := range workload.All {
		count := counts[i%len(counts)]
		checkMergeAll(t, string(d), cutAtRandom(workload.Make[int64](d, n, 1), count, r), untuned(ascending))
		if !testing.Short() {
			checkMergeAll(t, string(d), cutAtRandom(workload.Make[float32](d, 2*n, 1), count, r), untuned(descending))
			checkMergeAll(t, string(d), cutAtRandom(workload.Make[int16](d, 2*n, 1), count, r), untuned(ascending))
		}
	}
	for _, count := range counts {
		keys := append(drawFrom(specials[float64](), n/2, r), workload.Make[float64](workload.RandomBits, n/2, 1)...)
		r.Shuffle(n, func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		checkMergeAll(t, "special values", cutAtRandom(keys, count, r), ascending)
		checkMergeAll(t, "special values", cutAtRandom(keys, count, r), untuned(descending))
	}
}

func TestMergeAllOfNoRuns(t *testing.T) {
	checkMergeAll(t, "nothing", [][]float64{}, ascending)
	checkMergeAll(t, "nothing", [][]int{nil, nil, nil}, ascending)
}

// Their order is unspecified, but the merge must end, and write only to dst.
func TestMergeAllOfUnsortedRuns(t *testing.T) {
	const n = 60_000
	r := rand.New(rand.NewPCG(2, 2))
	for _, d := range []workload.Distribution{workload.RandomBits, workload.Reversed, workload.TwoValues} {
		for _, count := range []int{2, 5, 40} {
			runs := cutAtRandom(workload.Make[float64](d, n, 2), count, r)
			for _, v := range untuned(ascending) {
				room := make([]float64, n+100)
				MergeAll(room[:n], runs, v.option)
				sameBits(t, "what follows dst", room[n:], make([]float64, 100))
			}
		}
	}
}
