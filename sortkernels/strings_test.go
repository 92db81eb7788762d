package sortkernels

import (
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

func TestStringsNearlyInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for name, change := range map[string]func([]string){
		"sorted":         func([]string) {},
		"reversed":       slices.Reverse[[]string],
		"half reversed":  func(keys []string) { slices.Reverse(keys[:len(keys)/2]) },
		"with a swap":    func(keys []string) { keys[1], keys[len(keys)-2] = keys[len(keys)-2], keys[1] },
		"with a new end": func(keys []string) { copy(keys[len(keys)-5:], keys) },
	} {
		for _, n := range []int{8, 40, 1000} {
			keys := texts.Patterns["two letters"](r, n)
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
