package sortkernels

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/testing/steady"
)

func skipUnderRace(t *testing.T) {
	if raw.Race {
		t.Skip("the race detector makes pools drop what they are given")
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	skipUnderRace(t)
	for _, d := range []workload.Distribution{
		workload.Uniform, workload.Reversed, workload.SortedTail, workload.MostlyOne, workload.Range1000, workload.FewDistinct,
	} {
		for _, n := range []int{10, 100, 10_000} {
			source, narrowSource := workload.Make[float64](d, n, 1), workload.Make[int16](d, n, 1)
			sorted := wantSorted(source, false)
			keys, narrow, idx, names := make([]float64, n), make([]int16, n), make([]int, n), make([]string, n)
			for name, call := range map[string]func(){
				"Sort":         func() { Sort(keys); Sort(narrow) },
				"SortWithIdx2": func() { SortWithIdx2(keys, idx, names) },
				"ArgsortInto":  func() { ArgsortInto(idx, keys) },
				"SortBy":       func() { SortBy(keys, func(x float64) float64 { return x }) },
				"PartialSort":  func() { PartialSort(keys, n/2) },
				"Merge":        func() { Merge(keys, sorted[:n/2], sorted[:n-n/2]) },
			} {
				for _, v := range ascending {
					if v.plan.Threads > 1 || testing.Short() && v.name != "default" {
						continue
					}
					asDefault(v.plan, func() {
						if allocs := steady.Allocs(func() { copy(keys, source); copy(narrow, narrowSource); call() }); allocs > 0 {
							t.Errorf("%s of %d %s keys on %s allocates %v times", name, n, d, v.name, allocs)
						}
					})
				}
			}
		}
	}
}

// coldAllocation returns the bytes that f allocates when the pools are empty.
func coldAllocation(f func()) int {
	runtime.GC()
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// scratchTaken returns the lesser of two measurements, since one may include a thread
// that the runtime starts.
func scratchTaken[K Key](source []K, limit int) int {
	sort, first, second := GetSortFunction[K](MaxScratch(limit)), slices.Clone(source), slices.Clone(source)
	return min(coldAllocation(func() { sort(first) }), coldAllocation(func() { sort(second) }))
}

func TestScratchStaysWithinItsLimit(t *testing.T) {
	skipUnderRace(t)
	const n, state = 200_000, 8 << 10 // the state includes the pools' own
	for _, d := range []workload.Distribution{workload.Uniform, workload.SortedTail, workload.Range1000, workload.Zipf} {
		source, narrow := workload.Make[int64](d, n, 2), workload.Make[int16](d, n/4, 2)
		for _, limit := range []int{0, 100 << 10, 1 << 20} {
			if got := max(scratchTaken(source, limit), scratchTaken(narrow, limit)); got > limit+state {
				t.Errorf("%s keys under MaxScratch(%d) took %d bytes", d, limit, got)
			}
		}
	}
}

func TestCarryingSortsTakeScratchOnce(t *testing.T) {
	skipUnderRace(t)
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	// A second copy of the keys must outweigh the few MiB that each thread may or
	// may not take, depending on how it is scheduled.
	const n = 1 << 22
	source, idx := workload.Make[uint64](workload.Uniform, n, 3), make([]*int, n)
	keys, sort := slices.Clone(source), GetSortWithIdxFunction[uint64, *int](Threads(4))
	once := coldAllocation(func() { sort(keys, idx) })
	often := coldAllocation(func() {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		for range 8 {
			copy(keys, source)
			sort(keys, idx)
		}
	})
	if often > once+8*n {
		t.Errorf("one sort took %d bytes, and eight took %d", once, often)
	}
	if got := coldAllocation(func() { sort(keys, idx) }); got > n {
		t.Errorf("sorted keys took %d bytes", got)
	}
}

func TestArgsortTakesNoCopyOfItsKeys(t *testing.T) {
	skipUnderRace(t)
	if testing.Short() || raw.Size[int]() < 8 {
		t.Skip("takes some seconds, and a 64-bit int")
	}
	const n, few = 1 << 23, 6 << 20 // a byte a key would be more
	positions := make([]int, n)
	for _, d := range []workload.Distribution{workload.Uniform, workload.MostlyZero, workload.FortyValues} {
		bytes, floats := workload.Make[uint8](d, n, 4), workload.Make[float64](d, n, 4)
		for _, argsort := range []func(){func() { ArgsortInto(positions, bytes) }, func() { ArgsortInto(positions, floats) }} {
			if got := coldAllocation(argsort); got > few {
				t.Errorf("%d %s keys took %d bytes", n, d, got)
			}
		}
	}
}

func TestSmallSortsLetLargeScratchGo(t *testing.T) {
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	sortAll := func(n int) {
		keys := workload.Make[uint64](workload.Uniform, n, 5)
		SortWithIdx2(slices.Clone(keys), make([]int, n), make([]*int, n))
		SortBy(slices.Clone(keys), func(key uint64) uint64 { return key })
		Sort(keys)
	}
	coldAllocation(func() {})
	before := liveBytes()
	sortAll(1 << 19)
	for range 3 {
		sortAll(100)
		runtime.GC()
	}
	sortAll(100)
	if grown := liveBytes() - before; grown > 2<<20 {
		t.Errorf("%d more bytes are live than before the large sorts", grown)
	}
}

// The race is made in a child process, since it would fail this one.
func TestRaceDetectorSeesTheCallersRace(t *testing.T) {
	if !raw.Race {
		t.Skip("needs -race")
	}
	calls := map[string]func(keys []uint64){
		"Sort":        GetSortFunction[uint64](),
		"Partition":   func(keys []uint64) { Partition(keys, 1<<63) },
		"Merge":       func(keys []uint64) { Merge(keys, evenlySpaced(100), evenlySpaced(100)) },
		"SortWithIdx": func(keys []uint64) { SortWithIdx(make([]uint8, len(keys)), keys) },
	}
	const variable = "LANESORT_TEST_RACE"
	if call := calls[os.Getenv(variable)]; call != nil {
		keys, seen := workload.Make[uint64](workload.Uniform, 200, 3), make(chan uint64)
		go func() { seen <- keys[77] }()
		call(keys)
		<-seen
		return
	}
	for name := range calls {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+name)
		if output, _ := child.CombinedOutput(); !strings.Contains(string(output), "DATA RACE") {
			t.Errorf("a race with %s went unseen:\n%s", name, output)
		}
	}
}

func TestMoreThanFourBillionKeys(t *testing.T) {
	if os.Getenv("LANESORT_TEST_HUGE") == "" || raw.Size[int]() < 8 {
		t.Skip("needs 17 GiB; set LANESORT_TEST_HUGE=1")
	}
	length := uint64(1<<32 + 1<<26)
	memory := make([]uint32, length)
	// The first has more than 2^32 copies of one value. The second is counted.
	checkHuge(t, raw.Slice[uint8](memory)[:length], func(x uint64) uint8 { return uint8(x>>56) * uint8(1-min(x>>32&127, 1)) })
	checkHuge(t, raw.Slice[uint16](memory)[:length], func(x uint64) uint16 { return uint16(x >> 54) })
	checkHuge(t, memory, func(x uint64) uint32 { return uint32(x >> 32) })
}

func checkHuge[K uint8 | uint16 | uint32](t *testing.T, keys []K, from func(random uint64) K) {
	mix := func(key K) uint64 { return uint64(key) * (uint64(key) + 0x9e3779b97f4a7c15) }
	var sum, state uint64
	for i := range keys {
		state = state*6364136223846793005 + 1
		keys[i] = from(state)
		sum += mix(keys[i])
	}
	Sort(keys)
	for _, key := range keys {
		sum -= mix(key)
	}
	if sum != 0 || !slices.IsSorted(keys) {
		t.Errorf("%d keys of type %T are lost or out of order", len(keys), keys[0])
	}
}

// A short sort keeps its ranks on the stack, which may have to grow at any call. The race detector
// adds calls of its own.
func TestShortSortsAtEveryDepthOfTheStack(t *testing.T) {
	var descend func(depth int, f func())
	descend = func(depth int, f func()) {
		if depth == 0 {
			f()
			return
		}
		descend(depth-1, f)
	}
	for depth := range 1500 {
		wide, narrow := make([]int, 5), make([]int, 5)
		var sorts sync.WaitGroup
		sorts.Go(func() { descend(depth, func() { ArgsortInto(wide, []int64{5, 3, 9, 1, 7}) }) })
		sorts.Go(func() { descend(depth, func() { ArgsortInto(narrow, []int16{5, 3, 9, 1, 7}) }) })
		sorts.Wait()
		if want := []int{3, 1, 0, 4, 2}; !slices.Equal(wide, want) || !slices.Equal(narrow, want) {
			t.Fatalf("under %d calls, the positions are %v and %v, want %v", depth, wide, narrow, want)
		}
	}
}
