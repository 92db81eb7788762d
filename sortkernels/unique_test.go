package sortkernels

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/testing/guard"
)

// checkUnique compares Unique with the reference. The variants must agree in direction.
func checkUnique[K Key](t failer, what string, keys []K, variants []variant) {
	t.Helper()
	want := wantSorted(keys, variants[0].plan.Descending)
	kept := len(slices.CompactFunc(want, func(a, b K) bool { return cmp.Compare(a, b) == 0 }))
	for _, v := range variants {
		got, what := slices.Clone(keys), fmt.Sprintf("Unique: %s of %d %T on %s", what, len(keys), K(0), v.name)
		sameBits(t, what, Unique(got, v.option), want[:kept])
		sameBits(t, what+", with its tail", got, want)
	}
}

// drawDirection returns the options of an ascending or a descending sort.
func drawDirection(t *rapid.T) []Option {
	if rapid.Bool().Draw(t, "descending") {
		return []Option{Descending()}
	}
	return nil
}

// checkOneOf checks one of some properties in each case.
func checkOneOf(t *testing.T, properties ...func(*rapid.T)) {
	rapid.Check(t, func(t *rapid.T) { properties[rapid.IntRange(0, len(properties)-1).Draw(t, "type")](t) })
}

func uniqueMatchesReference[K Key](t *rapid.T) {
	checkUnique(t, "keys", drawKeys[K](t), []variant{drawVariant(t, drawDirection(t)...)})
}

func TestUniqueOfAnyKeys(t *testing.T) {
	checkOneOf(t,
		uniqueMatchesReference[float64], uniqueMatchesReference[uint64], uniqueMatchesReference[int64], uniqueMatchesReference[celsius],
		uniqueMatchesReference[uint32], uniqueMatchesReference[int32], uniqueMatchesReference[int16], uniqueMatchesReference[int8])
}

func TestUniqueOfDistributions(t *testing.T) {
	for _, d := range workload.All {
		for _, n := range sizes([]int{5001}, []int{140_001}) {
			checkUnique(t, string(d), workload.Make[int32](d, n, 1), untuned(ascending))
			checkUnique(t, string(d), workload.Make[float64](d, n, 1), untuned(descending))
		}
		checkUnique(t, string(d), workload.Make[int64](d, 2100, 1), ascending)
		checkUnique(t, string(d), workload.Make[uint8](d, 2100, 1), descending)
	}
}

// A sample of these shows few values, and misses the rest.
func TestUniqueOfRareValuesAmongFew(t *testing.T) {
	const n = 20_000
	r := rand.New(rand.NewPCG(2, 2))
	for _, values := range [][]uint64{{7}, evenlySpaced(3), evenlySpaced(40), workload.Make[uint64](workload.Range1000, 200, 2)} {
		for _, from := range []int{0, n / 2, n - 300} {
			keys := drawFrom(values, n, r)
			copy(keys[from:], workload.Make[uint64](workload.Uniform, 300, 2))
			checkUnique(t, "rare values", keys, ascending)
		}
	}
}

func TestUniqueKeepsTheFirstZeroAndNaN(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for turn := range 300 {
		keys := drawFrom(drawFrom(specials[float32](), 1+turn%7, r), []int{turn % 9, 40, 700}[turn%3], r)
		checkUnique(t, "special values", keys, untuned(ascending))
		checkUnique(t, "special values", keys, untuned(descending))
	}
}

func TestUniqueBetweenGuardPages(t *testing.T) {
	const longest = 300
	region := guard.NewRegion[uint32](t, longest)
	for n := range longest {
		keys := workload.Make[uint32](workload.FortyValues, n, 4)
		want := slices.Compact(wantSorted(keys, false))
		for _, v := range untuned(ascending) {
			for _, where := range []guard.Placement{guard.AtStart, guard.AtEnd} {
				sameBits(t, "Unique on "+v.name, Unique(region.Place(keys, where), v.option), want)
				region.Check()
			}
		}
	}
}

func TestUniqueOfStrings(t *testing.T) {
	type name string
	r := rand.New(rand.NewPCG(5, 5))
	for _, n := range []int{0, 1, 9, 100, 3000, 20_000} {
		for _, values := range []int{1, 20, 100_000} {
			keys := make([]name, n)
			for i := range keys {
				keys[i] = name(strconv.Itoa(r.IntN(values))[1:])
			}
			for _, v := range slices.Concat(untuned(ascending), untuned(descending)) {
				got, want := slices.Clone(keys), slices.Sorted(slices.Values(keys))
				if v.plan.Descending {
					slices.Reverse(want)
				}
				if len(Unique(got, v.option)) != len(slices.Compact(want)) || !slices.Equal(got, want) {
					t.Fatalf("Unique of %d strings of %d values on %s is wrong", n, values, v.name)
				}
			}
		}
	}
}
