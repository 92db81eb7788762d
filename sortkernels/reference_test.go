package sortkernels

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/testing/recipes"
)

// The reference is written from the package's documentation and the standard
// library alone, so that it shares no code with the sorts.

func bitsOf[K Key](key K) uint64 {
	switch raw.Size[K]() {
	case 1:
		return uint64(raw.Cast[uint8](key))
	case 2:
		return uint64(raw.Cast[uint16](key))
	case 4:
		return uint64(raw.Cast[uint32](key))
	default:
		return raw.Cast[uint64](key)
	}
}

func compareKeysOnly[K Key](a, b K) int {
	if c := cmp.Compare(a, b); c != 0 {
		return c
	}
	x, y, sign := bitsOf(a), bitsOf(b), uint64(1)<<(8*raw.Size[K]()-1)
	if a == b || x&y&sign != 0 {
		return cmp.Compare(y, x) // zeros, or negative NaNs
	}
	return cmp.Compare(x, y)
}

func wantSorted[K Key](keys []K, descending bool) []K {
	want := slices.Clone(keys)
	if slices.SortFunc(want, compareKeysOnly); descending {
		slices.Reverse(want)
	}
	return want
}

func wantOrder[K Key](keys []K, descending bool) []int {
	positions := upTo(len(keys))
	slices.SortFunc(positions, func(a, b int) int {
		if descending {
			return cmp.Or(cmp.Compare(keys[b], keys[a]), a-b)
		}
		return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b)
	})
	return positions
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func permuted[T any](values []T, positions []int) []T {
	result := make([]T, len(positions))
	for i, position := range positions {
		result[i] = values[position]
	}
	return result
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func sameBits[K Key](t failer, what string, got, want []K) {
	t.Helper()
	if string(raw.Bytes(got)) == string(raw.Bytes(want)) {
		return
	}
	for i := range min(len(got), len(want)) {
		if bitsOf(got[i]) != bitsOf(want[i]) {
			t.Fatalf("%s: %d of %d is %v (%#x), want %v (%#x)", what, i, len(want), got[i], bitsOf(got[i]), want[i], bitsOf(want[i]))
		}
	}
	t.Fatalf("%s: %d keys, want %d", what, len(got), len(want))
}

// A variant is a plan under test.
type variant struct {
	name string
	plan *engine.Plan
}

// option has a call run by the variant's plan.
func (v variant) option(o *options) { o.Resolved = v.plan }

func newPlan(opts ...Option) *engine.Plan {
	p := engine.Here().NewPlan(engine.Apply(opts))
	if len(p.Problems) > 0 {
		panic(errors.Join(p.Problems...))
	}
	return p
}

// variants returns the registry's own choice, and every kernel in several settings, which
// between them have every implementation of every stage.
func variants(opts ...Option) []variant {
	list := []variant{{"default", newPlan(opts...)}}
	for _, name := range Kernels() {
		miniature := func(choice int, more ...Option) *engine.Plan {
			profile := WithProfile(recipes.Profile(name, recipes.Nth(choice), recipes.Miniature))
			return newPlan(slices.Concat(opts, more, []Option{WithKernel(name), profile})...)
		}
		list = append(list,
			variant{name, newPlan(append(slices.Clip(opts), WithKernel(name))...)},
			variant{name + "/miniature", miniature(0)},
			variant{name + "/alternatives", miniature(1)},
			variant{name + "/miniature/threads", miniature(2, Threads(3))},
			variant{name + "/in-place", miniature(0, MaxScratch(0))})
	}
	return list
}

var ascending, descending = variants(), variants(Descending())

// asDefault runs f with p as the process's plan.
func asDefault(p *engine.Plan, f func()) {
	defer engine.SwapDefault(engine.SwapDefault(p))
	f()
}

// checkSorts compares every sort of keys with the reference. The variants must
// agree in direction.
func checkSorts[K Key](t failer, what string, keys []K, variants []variant) {
	t.Helper()
	sorted, positions := wantSorted(keys, variants[0].plan.Descending), wantOrder(keys, variants[0].plan.Descending)
	carried, identity := permuted(keys, positions), upTo(len(keys))
	narrow := make([]int16, len(keys))
	for i := range narrow {
		narrow[i] = int16(i)
	}
	narrowCarried := permuted(narrow, positions)
	// A payload as wide as the keys may travel side by side with them.
	alike, reversed := make([]K, len(keys)), slices.Clone(keys)
	slices.Reverse(reversed)
	alikeCarried := permuted(reversed, positions)

	got, idx, idx2 := make([]K, len(keys)), make([]int, len(keys)), make([]int16, len(keys))
	for i, v := range variants {
		what := fmt.Sprintf("%s of %d %T on %s", what, len(keys), K(0), v.name)
		copy(got, keys)
		Sort(got, v.option)
		sameBits(t, "Sort: "+what, got, sorted)

		copy(got, keys)
		ArgsortInto(idx, got, v.option)
		sameBits(t, "Argsort: "+what, idx, positions)
		sameBits(t, "Argsort's keys: "+what, got, keys)

		copy(idx, identity)
		switch (i + len(keys)) % 4 {
		case 0:
			SortWithIdx(got, idx, v.option)
			sameBits(t, "payload: "+what, idx, positions)
		case 1:
			copy(alike, reversed)
			SortWithIdx(got, alike, v.option)
			sameBits(t, "payload of the keys' type: "+what, alike, alikeCarried)
		case 2:
			SortBy(idx, func(i int) K { return keys[i] }, v.option)
			sameBits(t, "SortBy: "+what, idx, positions)
			continue
		default:
			copy(idx2, narrow)
			SortWithIdx2(got, idx, idx2, v.option)
			sameBits(t, "first payload: "+what, idx, positions)
			sameBits(t, "second payload: "+what, idx2, narrowCarried)
		}
		sameBits(t, "carried keys: "+what, got, carried)
	}
}

// checkSelections checks the functions that do not sort all the keys, and that every
// kernel leaves the same arrangement. The variants must agree in direction.
func checkSelections[K Key](t failer, what string, keys []K, k int, variants []variant) {
	t.Helper()
	descends := variants[0].plan.Descending
	n, sorted := len(keys), wantSorted(keys, descends)
	a, b := permuted(keys, wantOrder(keys[:k], descends)), permuted(keys[k:], wantOrder(keys[k:], descends))
	arrangements := map[string][]K{}
	check := func(call, kernel string, cut int, f func(keys []K)) []K {
		got, what := slices.Clone(keys), fmt.Sprintf("%s at %d: %s of %d %T on %s", call, k, what, n, K(0), kernel)
		if f(got); arrangements[call] == nil {
			arrangements[call] = got
			sameBits(t, what, append(wantSorted(got[:cut], descends), wantSorted(got[cut:], descends)...), sorted)
		}
		sameBits(t, what, got, arrangements[call])
		return got
	}
	for _, v := range variants {
		asDefault(v.plan, func() {
			if !descends { // Sort itself knows that the default ascends
				sameBits(t, "Sort: "+what, check("Sort", v.name, 0, GetSortFunction[K]()), sorted)
			}
			got := check("Merge", v.name, 0, func(dst []K) { Merge(dst, a, b) })
			sameBits(t, "Merge: "+what, got, sorted)
			got = check("PartialSort", v.name, k, func(keys []K) { PartialSort(keys, k) })
			sameBits(t, "PartialSort: "+what, got[:k], sorted[:k])
			if k == n {
				return
			}
			got = check("Select", v.name, k, func(keys []K) { Select(keys, k) })
			sameBits(t, "Select: "+what, got[k:k+1], sorted[k:k+1])
			less := slices.IndexFunc(sorted, func(key K) bool { return bitsOf(key) == bitsOf(sorted[k]) })
			check("Partition", v.name, less, func(keys []K) {
				sameBits(t, "Partition's count: "+what, []int{Partition(keys, sorted[k])}, []int{less})
			})
		})
	}
}

func checkEverything[K Key](t *testing.T, what string, keys []K) {
	t.Helper()
	checkSorts(t, what, keys, ascending)
	checkSorts(t, what+", descending", keys, descending)
	for _, k := range []int{0, len(keys) / 3, len(keys)} {
		checkSelections(t, what, keys, k, ascending)
	}
	checkSelections(t, what+", descending", keys, len(keys)/3, descending)
}

// specials returns the values of K that sorts have got wrong.
func specials[K Key]() []K {
	var values []K
	top := uint64(math.MaxUint64) >> (64 - 8*raw.Size[K]())
	patterns := []uint64{0, 1, 2, top >> 1, top>>1 - 1}
	if K(1)/2 != 0 {
		inf := bitsOf(K(math.Inf(1)))
		patterns = append(patterns, inf-1, inf, inf+1, inf|inf>>1, bitsOf(K(1)))
	}
	for _, pattern := range patterns {
		for _, sign := range []uint64{0, top ^ top>>1} {
			values = append(values, raw.Slice[K]([]uint64{pattern | sign})[0])
		}
	}
	return values
}

func drawFrom[K Key](values []K, n int, r *rand.Rand) []K {
	keys := make([]K, n)
	for i := range keys {
		keys[i] = values[r.IntN(len(values))]
	}
	return keys
}

func evenlySpaced(n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = ^uint64(0) / uint64(n) * uint64(i)
	}
	return words
}
