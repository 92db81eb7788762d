package sortkernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/testing/denormals"
)

func TestSubnormalsInAThreadThatTakesThemForZero(t *testing.T) {
	checkSubnormals[float32](t, math.SmallestNonzeroFloat32)
	checkSubnormals[float64](t, math.SmallestNonzeroFloat64)
}

func checkSubnormals[K float32 | float64](t *testing.T, least K) {
	r := rand.New(rand.NewPCG(8, 8))
	for _, n := range []int{2, 3, 5, 8, 13, 24, 70, 150, 700, 1500, 5000} {
		keys := make([]K, n)
		for i := range keys {
			keys[i] = least * K(r.IntN(2*n)-n)
		}
		// The reference compares floats, so it runs in an ordinary thread.
		sorted, positions := wantSorted(keys, false), wantOrder(keys, false)
		a, b := wantSorted(keys[:n/2], false), wantSorted(keys[n/2:], false)
		denormals.AreZero(t, func() {
			for _, v := range ascending {
				what, got, idx := fmt.Sprintf("%d %T on %s", n, least, v.name), slices.Clone(keys), upTo(n)
				engine.Sort(v.plan, got)
				sameBits(t, "Sort of "+what, got, sorted)
				sortWithIdx(v.plan, slices.Clone(keys), idx)
				sameBits(t, "payload of "+what, idx, positions)
				ArgsortInto(idx, keys, v.option)
				sameBits(t, "Argsort of "+what, idx, positions)
				idx = upTo(n)
				asDefault(v.plan, func() { SortBy(idx, func(i int) K { return keys[i] }) })
				sameBits(t, "SortBy of "+what, idx, positions)
				Merge(got, a, b, v.option)
				sameBits(t, "Merge of "+what, got, sorted)
			}
		})
	}
}
