package merge

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/testing/denormals"
)

func TestAdjacentWithAnyBuffer(t *testing.T) {
	r, code := rand.New(rand.NewPCG(1, 1)), order.CodeOf[uint32](order.Signed)
	_, implementations, _ := stage.Implementations(asm.Stages())
	for _, isa := range target.Best().Chain() {
		stages := stage.NewTable(implementations, isa, nil)
		for range 500 {
			keys, values := make([]int32, r.IntN(3000)), 1+r.Int32N(1<<r.IntN(20))
			for i := range keys {
				keys[i] = r.Int32N(values) - values/2
			}
			// Some cuts are near an end, which leaves one run far the shorter.
			middle := r.IntN(len(keys)+1) >> (r.IntN(2) * r.IntN(10))
			if r.IntN(2) == 0 {
				middle = len(keys) - middle
			}
			slices.Sort(keys[:middle])
			slices.Sort(keys[middle:])
			want, buffer := slices.Sorted(slices.Values(keys)), make([]uint32, 1+r.IntN(1<<r.IntN(12)))
			if Adjacent(stages, raw.Slice[uint32](keys), middle, buffer, code); !slices.Equal(keys, want) {
				t.Fatalf("%s: runs of %d and %d keys, with a buffer of %d, are not merged", isa, middle, len(keys)-middle, len(buffer))
			}
		}
	}
}

func TestFillAcrossBlocks(t *testing.T) {
	r, code := rand.New(rand.NewPCG(2, 2)), order.CodeOf[uint64](order.Signed)
	_, _, implementations := stage.Implementations(asm.Stages())
	stages := stage.NewTable(implementations, target.Best(), nil)
	for range 100 {
		keys, values := make([]int64, r.IntN(4*fillBytes/8)), 1+r.Int64N(1<<r.IntN(20))
		for i := range keys {
			keys[i] = r.Int64N(values) - values/2
		}
		middle := len(keys) - r.IntN(len(keys)+1)>>r.IntN(12)
		slices.Sort(keys[:middle])
		want, b := slices.Sorted(slices.Values(keys)), slices.Sorted(slices.Values(keys[middle:]))
		clear(keys[middle:])
		if Fill(stages, raw.Slice[uint64](keys), raw.Slice[uint64](b), code); !slices.Equal(keys, want) {
			t.Fatalf("runs of %d and %d keys are not merged", middle, len(b))
		}
	}
}

func TestPairsOfSubnormalsInAThreadThatTakesThemForZero(t *testing.T) {
	const least = math.SmallestNonzeroFloat64
	a := Run[float64, int]{[]float64{-least, 0, 2 * least}, []int{1, 2, 5}}
	b := Run[float64, int]{[]float64{-2 * least, math.Copysign(0, -1), least}, []int{0, 3, 4}}
	merged := Run[float64, int]{make([]float64, 6), make([]int, 6)}
	denormals.AreZero(t, func() { Pairs(merged, a, b, false) })
	if !slices.Equal(merged.Idx, []int{0, 1, 2, 3, 4, 5}) {
		t.Errorf("the pairs are in the order %v", merged.Idx)
	}
}

func TestMarks(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		var runs [2][]uint64
		values := 1 + r.Uint64N(1<<r.IntN(14))
		for i := range runs {
			least := r.Uint64N(values) * r.Uint64N(2)
			for range r.IntN(1 << r.IntN(13)) {
				runs[i] = append(runs[i], least+r.Uint64N(values))
			}
			slices.Sort(runs[i])
		}
		a, b := runs[0], runs[1]
		words := (len(a) + len(b) + MarkBits - 1) / MarkBits
		got, want := slices.Repeat([]uint64{7}, words), make([]uint64, words)
		for j, key := range b {
			upTo, _ := slices.BinarySearch(a, key+1)
			want[(upTo+j)/MarkBits] |= 1 << ((upTo + j) % MarkBits)
		}
		if Marks(got, a, b); !slices.Equal(got, want) {
			t.Fatalf("runs of %d and %d keys have the marks %x, want %x", len(a), len(b), got, want)
		}
	}
}
