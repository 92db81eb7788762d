package words

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/testing/recipes"
)

// The tests here call each pass and fallback directly, so that none goes
// untested because a threshold moved.

type wordSorter = Sorter[uint64]

var identity order.Code[uint64]

// onEachSorter runs test with a sorter of each kernel and choice of stages, in miniature.
func onEachSorter(t *testing.T, threads int, test func(t *testing.T, s *wordSorter)) {
	words16, words32, words64 := stage.Implementations(asm.Stages())
	for _, kernel := range recipe.Kernels {
		for choice := range recipes.Choices() {
			t.Run(fmt.Sprint(kernel.Name, "/", choice), func(t *testing.T) {
				if best := stage.BestTarget(asm.Stages()); !best.Includes(kernel.Target) {
					t.Skipf("this CPU or build has only %s", best)
				}
				to16 := miniature(words16, kernel, choice, Narrower{})
				to32 := miniature(words32, kernel, choice, Narrower{To16: to16})
				s := miniature(words64, kernel, choice, Narrower{To32: to32}).NewSorter(1<<20, Limits{threads, math.MaxInt})
				defer s.Release()
				s.sampler.Seed(1)
				test(t, s)
			})
		}
	}
}

func miniature[W order.Word](implementations []stage.Implementation[W], kernel recipe.Kernel, choice int, narrower Narrower) *Method[W] {
	class := recipe.Class{KeyBits: 8 * raw.Size[W]()}
	r := recipe.Default(kernel, class, target.Host()).With(class, recipes.Nth(choice), recipes.Miniature)
	choices := r.Choices()
	return NewMethod(r, stage.NewTable(implementations, kernel.Target, choices[:]), narrower)
}

func checkSorted(t *testing.T, got, keys []uint64) {
	t.Helper()
	if want := slices.Sorted(slices.Values(keys)); !slices.Equal(got, want) {
		t.Fatalf("%d words are lost or out of order", len(keys))
	}
}

func drawFrom(values []uint64, n int, r *rand.Rand) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = values[r.IntN(len(values))]
	}
	return keys
}

// A pass sorts a piece, given a sample of it, or declines.
type pass func(s *wordSorter, p *piece[uint64], drawn sample.Sample[uint64]) bool

// checkPass gives f a sample of other keys than it is to sort, as the worst of
// luck would.
func checkPass(t *testing.T, s *wordSorter, f pass, keys, sampled []uint64, wantTaken bool) {
	t.Helper()
	p := newPiece(slices.Clone(keys), identity)
	if taken := f(s, &p, s.sampler.Draw(s.Stages, sampled, identity)); taken != wantTaken {
		t.Fatalf("the pass was taken: %v, want %v", taken, wantTaken)
	}
	if !wantTaken {
		slices.Sort(p.words)
	}
	checkSorted(t, p.words, keys)
}

func evenlySpaced(n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = ^uint64(0) / uint64(n) * uint64(i)
	}
	return words
}

// crowded returns uniform keys with some moved into one narrow range.
func crowded(n, moved int, at uint64) []uint64 {
	keys := workload.Make[uint64](workload.Uniform, n, 1)
	for i := range keys[:moved] {
		keys[i] = at + keys[i]%5000
	}
	return keys
}

// These two take their digit from the sample alone, whatever the keys.

func byBuckets(s *wordSorter, p *piece[uint64], drawn sample.Sample[uint64]) bool {
	s.digit.Reset(drawn.Least(), drawn.Greatest(), len(p.words)/s.Get(recipe.SpreadBucketKeys))
	return s.tryBuckets(p)
}

func byColumns(s *wordSorter, p *piece[uint64], drawn sample.Sample[uint64]) bool {
	s.digit.Reset(drawn.Least(), drawn.Greatest(), len(p.words)/s.Get(recipe.ColumnKeys))
	return s.tryColumns(p)
}

func TestFinishingDigitsDeclineCrowdedKeys(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		const n, mean = 8000, 10
		for moved, want := range map[int]bool{0: true, n / 2: false} {
			p := newPiece(crowded(n, moved, 1<<63), identity)
			if got := s.fitFinishingDigit(&p, s.sampler.Draw(s.Stages, evenlySpaced(n), identity), mean); got != want {
				t.Errorf("with %d of %d keys crowded, the digit was taken: %v", moved, n, got)
			}
		}
	})
}

func TestFinishingPassesSurviveOverflow(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		const n = 3000
		for _, at := range []uint64{0, 1 << 63, ^uint64(0) - 5000} {
			checkPass(t, s, byBuckets, crowded(n, n-100, at), evenlySpaced(n), true)
			checkPass(t, s, byColumns, crowded(n, n/spillDivisor/2, at), evenlySpaced(n), true)
			checkPass(t, s, byColumns, crowded(n, n/2, at), evenlySpaced(n), false)
		}
	})
}

func TestDistributionTakesAnyKeys(t *testing.T) {
	for _, threads := range []int{1, 2, 5} {
		onEachSorter(t, threads, func(t *testing.T, s *wordSorter) {
			middle := evenlySpaced(40_000)[10_000:30_000] // half of all words lie outside
			s.followQuantiles = false                     // it would see the real keys, and decline some
			for i, d := range workload.All {
				checkPass(t, s, (*wordSorter).tryDistributing, workload.Make[uint64](d, 50+i*211, 2), middle, true)
			}
		})
	}
}

func TestMisleadingSamples(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		wide, narrow := workload.Make[uint64](workload.Uniform, 2000, 3), make([]uint64, 2000)
		for i := range narrow {
			narrow[i] = 100 + wide[i]%50
		}
		counting := (*wordSorter).tryCounting
		around := func(s *wordSorter, p *piece[uint64], drawn sample.Sample[uint64]) bool {
			s.sortAround(p, drawn.Median())
			return true
		}
		checkPass(t, s, counting, narrow, narrow, true)
		checkPass(t, s, counting, append(narrow, 0, ^uint64(0)), narrow, true)
		checkPass(t, s, counting, wide, narrow, true)
		checkPass(t, s, counting, narrow, wide, false)
		checkPass(t, s, around, wide, slices.Repeat(wide[:1], 2000), true)

		s.frame.Reset()
		s.frame.Limit(0)
		checkPass(t, s, byColumns, wide, evenlySpaced(2000), false)
		checkPass(t, s, counting, narrow, narrow, false)
		checkPass(t, s, byBuckets, wide, evenlySpaced(2000), false)
		checkPass(t, s, (*wordSorter).tryDistributing, wide, evenlySpaced(2000), false)
	})
}

// onEachVectorSorter is onEachSorter for the passes that need narrower lanes, with the largest networks.
func onEachVectorSorter(t *testing.T, test func(t *testing.T, s *wordSorter)) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		if s.Stages.Lanes() == 1 {
			t.Skip("this kernel has no vectors")
		}
		s.prefixKeys = s.narrower.To32.Stages.MaxSmall()
		test(t, s)
	})
}

func TestNarrowingNeedsEveryWordToFit(t *testing.T) {
	onEachVectorSorter(t, func(t *testing.T, s *wordSorter) {
		for _, lo := range []uint64{0, 1<<63 - 1000, ^uint64(0) - math.MaxUint32} {
			keys := workload.Make[uint64](workload.Uniform, 2000, 6)
			for i := range keys {
				keys[i] = lo + keys[i]>>32
			}
			keys[7], keys[8] = lo, lo+math.MaxUint32
			checkPass(t, s, (*wordSorter).tryNarrowing, keys, keys, true)
			oneTooWide := append(slices.Clone(keys), lo+1<<32)
			checkPass(t, s, (*wordSorter).tryNarrowing, oneTooWide, keys, false)
		}
	})
}

func TestPrefixesThatTieAreSortedAgain(t *testing.T) {
	onEachVectorSorter(t, func(t *testing.T, s *wordSorter) {
		n := s.prefixKeys
		for _, tied := range []int{0, 2, tieWindow, tieWindow + 1, n / 2, n} {
			for _, at := range []uint64{0, 1 << 63, ^uint64(0) - 5000} {
				s.prefixPause = 0
				checkPass(t, s, (*wordSorter).tryPrefixes, crowded(n, tied, at), evenlySpaced(n), true)
			}
		}
		// Having been misled, it passes over the next pieces.
		checkPass(t, s, (*wordSorter).tryPrefixes, evenlySpaced(n), evenlySpaced(n), false)
	})
}

func TestTalliesGiveUpCleanly(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		r := rand.New(rand.NewPCG(4, 4))
		values := workload.Make[uint64](workload.Uniform, 40, 4)
		few, sorted := drawFrom(values, 5000, r), slices.Sorted(slices.Values(values))
		byComparing := func(s *wordSorter, p *piece[uint64], _ sample.Sample[uint64]) bool {
			return s.tryComparing(p, sorted)
		}
		byHashing := func(s *wordSorter, p *piece[uint64], _ sample.Sample[uint64]) bool {
			return s.tryHashing(p, len(values))
		}
		for _, f := range []pass{byComparing, byHashing} {
			checkPass(t, s, f, few, few, true)
			checkPass(t, s, f, append(few, 1), few, false)
		}
	})
}

func TestFallbackWhenPassesRunOut(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		for passes := range 3 {
			keys := workload.Make[uint64](workload.LogNormal, 5000, 5)
			p := newPiece(slices.Clone(keys), identity.Reversed())
			p.passes = passes
			s.sort(p)
			slices.Reverse(p.words)
			checkSorted(t, p.words, keys)
		}
	})
}
