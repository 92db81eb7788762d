package sortkernels

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/testing/guard"
	"github.com/lanesort/lanesort/internal/testing/steady"
	"github.com/lanesort/lanesort/internal/testing/texts"
)

// checkStrings compares SortStrings with the reference. Equal keys are told apart by
// their addresses.
func checkStrings[S raw.Text](t *testing.T, what string, keys []S, variants []variant) {
	t.Helper()
	want := slices.Clone(keys)
	slices.SortStableFunc(want, func(a, b S) int {
		if variants[0].plan.Descending {
			a, b = b, a
		}
		return strings.Compare(raw.String(a), raw.String(b))
	})
	for _, v := range variants {
		got := slices.Clone(keys)
		asDefault(v.plan, func() { SortStrings(got) })
		for i := range got {
			if a, b := raw.String(got[i]), raw.String(want[i]); len(a) != len(b) || !raw.SameStart(a, b) {
				t.Fatalf("%d %s on %s: key %d is %.40q, want %.40q, or they are not in stable order", len(keys), what, v.name, i, a, b)
			}
		}
	}
}

func TestStrings(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(texts.Patterns)) {
		for _, n := range []int{0, 1, 2, 3, 9, 12, 13, 32, 33, 100, 128, 129, 700} {
			keys := texts.Patterns[name](r, n)
			checkStrings(t, name, keys, ascending)
			checkStrings(t, name, keys, descending)
		}
		long := texts.Patterns[name](r, 9000) // enough for a dictionary
		checkStrings(t, name, long, ascending[:1])
		checkStrings(t, name, long, descending[:1])
	}
}

func TestStringsCarry(t *testing.T) {
	type name string
	r := rand.New(rand.NewPCG(13, 14))
	for _, pattern := range slices.Sorted(maps.Keys(texts.Patterns)) {
		for _, n := range []int{0, 1, 2, 9, 24, 25, 33, 128, 129, 161, 700} {
			var keys []name
			for _, text := range texts.Patterns[pattern](r, n) {
				keys = append(keys, name(text))
			}
			for _, v := range []variant{ascending[0], descending[0], ascending[len(ascending)-2]} {
				checkCarrying(t, pattern, keys, v)
			}
		}
	}
}

// checkCarrying compares the sorts that take any ordered key with the reference.
func checkCarrying[K cmp.Ordered](t *testing.T, what string, keys []K, v variant) {
	t.Helper()
	want := upTo(len(keys))
	slices.SortStableFunc(want, func(i, j int) int {
		if v.plan.Descending {
			i, j = j, i
		}
		return cmp.Compare(keys[i], keys[j])
	})
	type record struct {
		row  *int
		mass float64
	}
	var sorted []K
	var records []record
	var narrow []int32
	for i, row := range want {
		sorted, records, narrow = append(sorted, keys[row]), append(records, record{&i, 1}), append(narrow, int32(i))
	}
	check := func(call string, order []int, got []K) {
		t.Helper()
		if !slices.Equal(order, want) || !slices.Equal(got, sorted) {
			t.Errorf("%s of %d %s on %s gave the order %.200s", call, len(keys), what, v.name, fmt.Sprint(order))
		}
	}
	got, idx := slices.Clone(keys), upTo(len(keys))
	Sort(got, v.option)
	check("Sort and Argsort", Argsort(keys, v.option), got)
	SortBy(idx, func(i int) K { return keys[i] }, v.option)
	check("SortBy", idx, got)
	got, idx = slices.Clone(keys), upTo(len(keys))
	SortWithIdx(got, idx, v.option)
	check("SortWithIdx", idx, got)
	got = slices.Clone(keys)
	SortWithIdx2(got, records, narrow, v.option)
	for i := range idx {
		if idx[i] = *records[i].row; idx[i] != int(narrow[i]) || records[i].mass != 1 {
			t.Errorf("SortWithIdx2 of %d %s on %s parted the payloads of row %d", len(keys), what, v.name, i)
		}
	}
	check("SortWithIdx2", idx, got)
}

func TestKeysNearlyInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	for trial := range 600 {
		n := 2 + r.IntN([]int{20, 200, 3000}[trial%3])
		numbers := texts.NearlyInOrder(n, 1+r.IntN(2*n), r)
		floats, words := make([]float32, n), make([]string, n)
		for i, number := range numbers {
			floats[i], words[i] = float32(number-n/2), fmt.Sprintf("key %06d", number)
		}
		for _, v := range []variant{ascending[r.IntN(len(ascending))], descending[0]} {
			checkCarrying(t, "ints", numbers, v)
			checkCarrying(t, "floats", floats, v)
			checkCarrying(t, "strings", words, v)
			checkStrings(t, "strings", words, []variant{v})
		}
	}
}

func TestScratchOnTheStackFollowsIt(t *testing.T) {
	r := rand.New(rand.NewPCG(17, 18))
	steady.OnGrowingStacks(func() {
		numbers := texts.NearlyInOrder([]int{5, 20, 100}[r.IntN(3)], 50, r)
		words, narrow := make([]string, len(numbers)), make([]int16, len(numbers))
		for i, number := range numbers {
			words[i], narrow[i] = fmt.Sprint(number), int16(number)
		}
		switch v := descending[0]; r.IntN(3) {
		case 0:
			checkCarrying(t, "ints", numbers, v)
		case 1:
			checkCarrying(t, "narrow ints", narrow, v)
		default:
			checkCarrying(t, "strings", words, v)
		}
	})
}

func TestOptionsAllocateNothing(t *testing.T) {
	skipUnderRace(t)
	threads, keys, words, idx := 1, evenlySpaced(9), strings.Fields("c a b e d i h g f"), upTo(9)
	allocs := steady.Allocs(func() {
		Sort(keys, Descending())
		Sort(words, Threads(threads), MaxScratch(0))
		SortWithIdx(words, idx, Descending())
		SortBy(idx, func(i int) string { return words[i] }, Descending(), Threads(threads))
		Select(keys, 3, MaxScratch(1<<20))
	})
	if allocs > 0 {
		t.Errorf("they allocate %v times", allocs)
	}
}

func TestStringsNearlyInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for name, change := range map[string]func([]string){
		"sorted":   func([]string) {},
		"reversed": slices.Reverse[[]string],
		"reversed after ties": func(keys []string) {
			slices.Reverse(keys)
			for i := range keys[:len(keys)/20] {
				keys[i] = strings.Clone(keys[0])
			}
		},
		"half reversed":  func(keys []string) { slices.Reverse(keys[:len(keys)/2]) },
		"with a swap":    func(keys []string) { keys[1], keys[len(keys)-2] = keys[len(keys)-2], keys[1] },
		"with a new end": func(keys []string) { copy(keys[len(keys)-5:], keys) },
	} {
		for i, n := range []int{8, 40, 1000, 40, 300, 20_000} {
			keys := texts.Patterns[[]string{"two letters", "paths"}[i/3]](r, n)
			slices.Sort(keys)
			change(keys)
			checkStrings(t, name, keys, ascending[:1])
			checkStrings(t, name, keys, descending[:1])
		}
	}
}

func TestStringsBetweenGuardPages(t *testing.T) {
	type bytes []byte
	const keysEach = 24
	regions := make([]*guard.Region[byte], keysEach)
	for i := range regions {
		regions[i] = guard.NewRegion[byte](t, 1<<16)
	}
	r := rand.New(rand.NewPCG(5, 6))
	for name, pattern := range texts.Patterns {
		for _, where := range slices.Repeat([]guard.Placement{guard.AtStart, guard.AtEnd}, 10) {
			var keys []bytes
			for i, text := range pattern(r, keysEach) {
				keys = append(keys, regions[i].Place([]byte(text), where))
			}
			checkStrings(t, name, slices.Concat(keys, keys, keys), ascending[:1])
		}
	}
}

func TestLongStringsNeedNoDeepStack(t *testing.T) {
	size := 100 << 20
	if testing.Short() {
		size = 4 << 20
	}
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	// Their starts differ, so that only reading them shows them equal.
	whole := strings.Repeat("m", size+8)
	var keys []string
	for i := range 8 {
		keys = append(keys, "z", "y", whole[i:i+size], "b", "a")
	}
	checkStrings(t, "equal long strings", keys, ascending[:1])

	chain := make([]string, 50_000)
	for i, length := range rand.New(rand.NewPCG(7, 8)).Perm(len(chain)) {
		chain[i] = whole[:length]
	}
	checkStrings(t, "prefixes", chain, ascending[:1])
}

func TestStringsTakeOptions(t *testing.T) {
	keys := texts.Patterns["paths"](rand.New(rand.NewPCG(9, 10)), 200_000)
	want := slices.Sorted(slices.Values(keys))
	slices.Reverse(want)
	if SortStrings(keys, Descending(), Threads(4)); !slices.Equal(keys, want) {
		t.Error("the keys do not descend")
	}
}

func TestStringsLeaveNothingBehind(t *testing.T) {
	skipUnderRace(t)
	var source []string
	for _, pattern := range []string{"a vocabulary", "any bytes"} {
		source = texts.Patterns[pattern](rand.New(rand.NewPCG(11, 12)), 20_000)
		keys := slices.Clone(source)
		if allocs := steady.Allocs(func() { copy(keys, source); SortStrings(keys) }); allocs > 0 {
			t.Errorf("SortStrings of %s allocates %v times", pattern, allocs)
		}
	}

	blobs := make([][]byte, 100)
	var alive []weak.Pointer[byte]
	for i := range blobs {
		blobs[i] = []byte(source[i] + strings.Repeat(".", 32))
		alive = append(alive, weak.Make(&blobs[i][0]))
	}
	SortStrings(blobs)
	runtime.GC() // a pool outlives one collection
	if slices.ContainsFunc(alive, func(p weak.Pointer[byte]) bool { return p.Value() != nil }) {
		t.Error("a key is still reachable after the sort")
	}
}
