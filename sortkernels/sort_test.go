package sortkernels

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/testing/guard"
)

type (
	celsius float32
	id      uint16
)

func TestEveryType(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"int": testType[int], "int8": testType[int8], "int16": testType[int16], "int32": testType[int32],
		"int64": testType[int64], "uint": testType[uint], "uint8": testType[uint8], "uint16": testType[uint16],
		"uint32": testType[uint32], "uint64": testType[uint64], "uintptr": testType[uintptr],
		"float32": testType[float32], "float64": testType[float64],
		"named float": testType[celsius], "named int": testType[time.Duration], "named uint": testType[id],
	} {
		t.Run(name, test)
	}
}

func testType[K Key](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, n := range sizes([]int{0, 1, 2, 7, 17, 33, 200, 600}, []int{2500}) {
		checkEverything(t, "random bits", workload.Make[K](workload.RandomBits, n, 1))
		checkEverything(t, "special values", drawFrom(specials[K](), n, r))
	}
}

// sizes returns the first list under -short, and both otherwise.
func sizes(short, long []int) []int {
	if testing.Short() {
		return short
	}
	return slices.Concat(short, long)
}

func TestDistributions(t *testing.T) {
	for _, d := range workload.All {
		t.Run(string(d), func(t *testing.T) {
			for _, n := range sizes([]int{1500}, []int{60, 6001}) {
				checkEverything(t, string(d), workload.Make[float64](d, n, 2))
				checkEverything(t, string(d), workload.Make[uint32](d, n, 2))
				if !testing.Short() {
					checkSorts(t, string(d), workload.Make[uint64](d, n, 2), ascending)
					checkSorts(t, string(d), workload.Make[int16](d, n, 2), ascending)
				}
			}
		})
	}
}

// untuned returns the variants that keep their default parameters.
func untuned(variants []variant) []variant {
	return slices.DeleteFunc(slices.Clone(variants), func(v variant) bool { return strings.Contains(v.name, "/") })
}

// Long inputs reach the default thresholds, and make the partitions pause.
func TestLongInputs(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	const n = 300_007
	all := append(untuned(ascending), variant{"threads", newPlan(Threads(4))})
	for i, d := range workload.All {
		if i%2 == 0 {
			checkSorts(t, string(d), workload.Make[int64](d, n, 3), all)
		} else {
			checkSorts(t, string(d), workload.Make[float32](d, n, 3), all)
		}
	}
	checkSorts(t, "uniform", workload.Make[int16](workload.Uniform, n, 3), all)
	checkSelections(t, "uniform", workload.Make[float64](workload.RandomBits, n, 3), n/2, all)
}

func TestEitherSideOfEachThreshold(t *testing.T) {
	testThresholds[int64](t)
	testThresholds[float32](t)
}

func testThresholds[K Key](t *testing.T) {
	limit := 70_000
	if testing.Short() {
		limit = 5000
	}
	users := map[int][]variant{}
	for _, v := range untuned(ascending) {
		for _, payload := range []bool{false, true} {
			r := v.plan.Rule(recipe.Class{KeyBits: 8 * raw.Size[K](), Payload: payload}, 0).Recipe()
			for _, p := range recipe.Params {
				n := r.Get(p)
				if strings.HasSuffix(p.Name, "_keys") && 0 < n && n < limit && !slices.Contains(users[n], v) {
					users[n] = append(users[n], v)
				}
			}
		}
	}
	for threshold, variants := range users {
		for n := threshold - 1; n <= threshold+1; n++ {
			checkSorts(t, "uniform", workload.Make[K](workload.Uniform, n, 4), variants)
		}
	}
}

func TestEveryLengthBetweenGuardPages(t *testing.T) {
	testGuarded[uint64](t)
	testGuarded[float32](t)
	if !testing.Short() {
		testGuarded[float64](t)
		testGuarded[uint32](t)
		testGuarded[int8](t)
	}
}

func testGuarded[K Key](t *testing.T) {
	longest, step := 1100, 1
	if testing.Short() {
		step = 13
	}
	keyRegion, aRegion := guard.NewRegion[K](t, longest), guard.NewRegion[K](t, longest)
	idxRegion := guard.NewRegion[int](t, longest)
	kernels := slices.DeleteFunc(slices.Clone(ascending), func(v variant) bool { return strings.Count(v.name, "/") > 1 })
	for n := 0; n < longest; n += step {
		keys := workload.Make[K](workload.RandomBits, n, 5)
		sorted, positions := wantSorted(keys, false), wantOrder(keys, false)
		a, b := wantSorted(keys[:n/2], false), wantSorted(keys[n/2:], false)
		for i, v := range kernels {
			// The third placement takes every alignment in turn.
			where := []guard.Placement{guard.AtStart, guard.AtEnd, guard.Placement(n / 3 % 16)}[(i+n)%3]
			what := strconv.Itoa(n) + " keys on " + v.name
			asDefault(v.plan, func() {
				got := keyRegion.Place(keys, where)
				Sort(got)
				sameBits(t, "Sort of "+what, got, sorted)
				keyRegion.Check()

				got, idx := keyRegion.Place(keys, where), idxRegion.Place(make([]int, n), where)
				ArgsortInto(idx, got)
				sameBits(t, "Argsort of "+what, idx, positions)
				PartialSort(got, n/2)
				sameBits(t, "PartialSort of "+what, got[:n/2], sorted[:n/2])
				Merge(got, aRegion.Place(a, where), b)
				sameBits(t, "Merge of "+what, got, sorted)
				copy(got, keys)
				copy(idx, upTo(n))
				SortWithIdx(got, idx)
				sameBits(t, "SortWithIdx of "+what, idx, positions)
				keyRegion.Check()
				idxRegion.Check()
			})
		}
	}
}

// Each of these has been a fault in some vector sort.
func TestKnownFaults(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	inf, nan, negativeZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for _, n := range sizes([]int{13, 700}, []int{100, 5000}) {
		checkEverything(t, "keys equal to the padding", drawFrom([]uint64{math.MaxUint64, math.MaxUint64, 3}, n, r))
		checkEverything(t, "several +Inf", drawFrom([]float64{inf, inf, 1, -2}, n, r))
		checkEverything(t, "NaN and Inf", drawFrom([]float32{float32(inf), float32(nan), float32(-inf)}, n, r))
		checkEverything(t, "only NaNs", drawFrom([]float64{nan, math.Copysign(nan, -1), math.Float64frombits(0x7ff0000000000001)}, n, r))
		checkEverything(t, "zeros and subnormals", drawFrom([]float64{0, negativeZero, 5e-324, -5e-324}, n, r))
		checkEverything(t, "only zeros", drawFrom([]float64{0, negativeZero}, n, r))
		checkEverything(t, "a few MaxInt32 among -1", drawFrom(append(slices.Repeat([]int32{-1}, 40), math.MaxInt32), n, r))
		checkEverything(t, "mostly the least", drawFrom(append(slices.Repeat([]uint64{0}, 19), 1<<63), n, r))
		checkEverything(t, "mostly the greatest", drawFrom(append(slices.Repeat([]uint32{math.MaxUint32}, 19), 7), n, r))

		ties := wantSorted(drawFrom(specials[float64](), n, r), true)
		checkEverything(t, "reversed with ties", ties)
	}

	// Only the NaN takes the first thousand keys over half the range, and it ties with a greater word.
	keys := []float64{math.Float64frombits(0x7ff0000000000001), 0}
	for range 1100 {
		keys = append(keys, -r.Float64())
	}
	checkEverything(t, "a range that a tie narrows", append(keys, 1e300, 1))
}

func TestOrderOfZerosAndNaNs(t *testing.T) {
	want := []uint32{0x7f800001, 0x7fc00000, 0xffc00000, 0xff800001, 0xff800000, 0x80000001, 0x80000000, 0, 1, 0x7f800000}
	keys := make([]float32, len(want))
	for i, bits := range want {
		keys[i*3%len(want)] = math.Float32frombits(bits)
	}
	Sort(keys)
	for i, key := range keys {
		if math.Float32bits(key) != want[i] {
			t.Errorf("key %d has bits %#x, want %#x", i, math.Float32bits(key), want[i])
		}
	}
}

func TestGetters(t *testing.T) {
	for _, n := range []int{5, 3000} {
		keys := workload.Make[float32](workload.Zipf, n, 7)
		for _, opts := range [][]Option{nil, {Descending(), Threads(-1), MaxScratch(-1)}} {
			positions := wantOrder(keys, opts != nil)
			got, idx, idx2 := slices.Clone(keys), upTo(n), upTo(n)
			GetSortWithIdx2Function[float32, int, int](opts...)(got, idx, idx2)
			sameBits(t, "SortWithIdx2", slices.Concat(idx, idx2), slices.Concat(positions, positions))
			got, idx = slices.Clone(keys), upTo(n)
			GetSortWithIdxFunction[float32, int](opts...)(got, idx)
			sameBits(t, "SortWithIdx", idx, positions)
			GetArgsortFunction[float32](opts...)(idx2, keys)
			sameBits(t, "Argsort", idx2, positions)
			got = slices.Clone(keys)
			GetSortFunction[float32](opts...)(got)
			sorted := wantSorted(keys, opts != nil)
			sameBits(t, "Sort", got, sorted)

			idx = upTo(n)
			GetSortByFunction[int, float32](opts...)(idx, func(i int) float32 { return keys[i] })
			sameBits(t, "SortBy", idx, positions)
			got = slices.Clone(keys)
			GetSelectFunction[float32](opts...)(got, 1)
			sameBits(t, "Select", got[1:2], sorted[1:2])
			GetPartialSortFunction[float32](opts...)(got, 4)
			sameBits(t, "PartialSort", got[:4], sorted[:4])
			sameBits(t, "Partition", []int{GetPartitionFunction[float32](opts...)(got, sorted[3])}, []int{slices.Index(sorted, sorted[3])})
			GetMergeFunction[float32](opts...)(got, sorted[n/2:], sorted[:n/2])
			sameBits(t, "Merge", got, sorted)
		}
	}
}

func TestPayloadsWithPointers(t *testing.T) {
	type record struct {
		name string
		key  *int16
	}
	keys := workload.Make[int16](workload.Normal, 3000, 8)
	records := make([]record, len(keys))
	for i := range keys {
		records[i] = record{strconv.Itoa(i), new(keys[i])}
	}
	want := permuted(records, wantOrder(keys, false))
	for _, v := range ascending {
		got, calls := slices.Clone(records), 0
		asDefault(v.plan, func() { SortBy(got, func(r record) int16 { calls++; return *r.key }) })
		if !slices.Equal(got, want) || calls != len(keys) {
			t.Errorf("%s: SortBy is wrong, or took %d keys of %d items", v.name, calls, len(keys))
		}
	}
	SortWithIdx(keys, make([]struct{}, len(keys)))
	if !slices.IsSorted(keys) {
		t.Error("keys with an empty payload are not sorted")
	}
}

func TestScratchKeepsNoPayloadAlive(t *testing.T) {
	payload := make([]*[64]byte, 100)
	payload[0] = new([64]byte)
	first := weak.Make(payload[0])
	SortWithIdx(workload.Make[int](workload.Uniform, len(payload), 9), payload)
	runtime.GC() // a pool outlives one collection
	if first.Value() != nil {
		t.Error("a payload is still reachable after the sort")
	}
}

func TestBadArgumentsPanicBeforeWriting(t *testing.T) {
	keys, three := []int{3, 2, 1}, []int{0, 0, 0}
	for want, call := range map[string]func(){
		"3 keys, but idx has length 2":       func() { SortWithIdx(keys, three[:2]) },
		"3 keys, but idx2 has length 0":      func() { SortWithIdx2(keys, three, []string{}) },
		"3 keys, but positions has length 1": func() { ArgsortInto(three[:1], keys) },
		"idx overlaps keys":                  func() { SortWithIdx(keys[:2], keys[1:]) },
		"idx2 overlaps idx":                  func() { SortWithIdx2(keys, three, three) },
		"Select of position 3 among 3":       func() { Select(keys, 3) },
		"Select of position -1 among 3":      func() { Select(keys, -1) },
		"PartialSort of 4 among 3":           func() { PartialSort(keys, 4) },
		"PartialSort of -1 among 3":          func() { PartialSort(keys, -1) },
		"Merge of 1 and 1 keys into 3":       func() { Merge(keys, three[:1], three[:1]) },
		"overlaps an input":                  func() { Merge(keys, keys[2:], three[:2]) },
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, want) {
					t.Errorf("panic %q, want %q", message, want)
				}
			}()
			call()
		}()
		sameBits(t, want, slices.Concat(keys, three), []int{3, 2, 1, 0, 0, 0})
	}
}

func TestConcurrentUse(t *testing.T) {
	sort := GetSortFunction[int32](Threads(2))
	var wg sync.WaitGroup
	results := make([][3][]int32, 8)
	for i := range results {
		keys := workload.Make[int32](workload.All[i], 70_000, 10)
		results[i] = [3][]int32{slices.Sorted(slices.Values(keys)), slices.Clone(keys), keys}
		wg.Go(func() { sort(results[i][1]) })
		wg.Go(func() { SortWithIdx(keys, make([]string, len(keys))) })
	}
	wg.Wait()
	for _, r := range results {
		sameBits(t, "Sort", r[1], r[0])
		sameBits(t, "SortWithIdx", r[2], r[0])
	}
}
