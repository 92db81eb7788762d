package countingsort_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/internal/measure/nas"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
)

// sorts returns a rank's body that checks both sorts of parts.
func sorts[K constraints.Integer](parts [][]K, opts ...countingsort.Option) func(*comm.Comm) error {
	evenKeys, evenIdx := sortcases.SortedWithIdx(parts)
	wantKeys, wantIdx, positions := slices.Concat(evenKeys...), slices.Concat(evenIdx...), sortcases.Positions(parts)
	return func(c *comm.Comm) error {
		mine, first := parts[c.Rank()], len(slices.Concat(parts[:c.Rank()]...))
		bare, keys, idx := slices.Clone(mine), slices.Clone(mine), slices.Clone(positions[c.Rank()])
		if err := countingsort.Sort(c, bare, opts...); err != nil {
			return err
		}
		if err := countingsort.SortWithIdx(c, keys, idx, opts...); err != nil {
			return err
		}
		want := wantKeys[first:][:len(mine)]
		return cmp.Or(sortcases.Same(bare, want), sortcases.Same(keys, want), sortcases.Same(idx, wantIdx[first:][:len(mine)]))
	}
}

func narrowed[K constraints.Integer](parts [][]uint64, lo K, values uint64) [][]K {
	narrow := make([][]K, len(parts))
	for rank, part := range parts {
		for _, key := range part {
			narrow[rank] = append(narrow[rank], lo+K((key>>48^key)%values))
		}
	}
	return narrow
}

func TestEveryInput(t *testing.T) {
	for _, input := range sortcases.All {
		for _, p := range []int{1, 2, 3, 7, 16} {
			parts := input.Parts(p, 150)
			for name, body := range map[string]func(*comm.Comm) error{
				"all of int8":    sorts(narrowed[int8](parts, math.MinInt8, 256)),
				"across zero":    sorts(narrowed[int32](parts, -500, 1000), countingsort.Range(-500, 499)),
				"least int64":    sorts(narrowed[int64](parts, math.MinInt64, 3)),
				"greatest uint":  sorts(narrowed[uint64](parts, math.MaxUint64-39, 40)),
				"sparse":         sorts(narrowed[int32](parts, -500, countingsort.MaxRange)),
				"all of uint64":  sorts(parts),
				"all of int64":   sorts(narrowed[int64](parts, math.MinInt64, math.MaxUint64), countingsort.Range[int64](math.MinInt64, math.MaxInt64)),
				"past MaxRange":  sorts(narrowed[int32](parts, -500, 3*countingsort.MaxRange)),
				"range past its": sorts(narrowed[uint8](parts, 0, 200), countingsort.Range(-1000, 1000)),
			} {
				if err := local.Run(p, body); err != nil {
					t.Errorf("%s, %s, %d ranks: %v", input.Name, name, p, err)
				}
			}
		}
	}
}

// The general sort gathers few keys outright, and exchanges these.
func TestManySparseKeys(t *testing.T) {
	for _, input := range sortcases.All {
		if err := local.Run(3, sorts(input.Parts(3, 3000))); err != nil {
			t.Errorf("%s: %v", input.Name, err)
		}
	}
}

func TestFaults(t *testing.T) {
	faulttest.Check(t, 3, sorts(narrowed[int16](sortcases.All[0].Parts(3, 40), -9, 20)))
	faulttest.Check(t, 3, sorts(narrowed[int32](sortcases.All[0].Parts(3, 40), -9, 1<<20)))
}

// A wide span is counted in bytes, which must carry.
func TestWideSpanWithManyCopies(t *testing.T) {
	const values = 300_000
	r, parts := rand.New(rand.NewPCG(2, 2)), make([][]int32, 2)
	for rank := range parts {
		for i := range values {
			parts[rank] = append(parts[rank], r.Int32N(values)-7)
			if i < 256*3+rank {
				parts[rank] = append(parts[rank], values-7)
			}
		}
	}
	if err := local.Run(len(parts), sorts(parts)); err != nil {
		t.Error(err)
	}
}

func TestCostFollowsTheKeys(t *testing.T) {
	for _, p := range []int{4, 64} {
		parts := make([][]int32, p)
		parts[0], parts[p-1] = []int32{countingsort.MaxRange - 1}, []int32{0}
		body := sorts(parts)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := local.Run(p, body)
		runtime.ReadMemStats(&after)
		// Every message is allocated too. One histogram of the range would take 64 MiB.
		if each := (after.TotalAlloc - before.TotalAlloc) / uint64(p); err != nil || each > 1<<20 {
			t.Errorf("%d ranks allocate %d bytes each: %v", p, each, err)
		}
	}
}

func TestLocal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 300 {
		keys, names := make([]int16, n), make([]string, n)
		for i := range keys {
			keys[i], names[i] = int16(r.IntN(1+n%17*n)-n), strconv.Itoa(i)
		}
		want, order := sortcases.SortedWithIdx([][]int16{keys})
		bare := slices.Clone(keys)
		err := cmp.Or(countingsort.SortLocal(bare), countingsort.SortLocalWithIdx(keys, names), sortcases.Same(bare, want[0]), sortcases.Same(keys, want[0]))
		if err != nil || !slices.EqualFunc(names, order[0], func(name string, i int64) bool { return name == fmt.Sprint(i) }) {
			t.Fatalf("%d keys: %v; payload %v", n, err, names)
		}
	}
	wide, names := []int64{math.MaxInt64, math.MinInt64, 0}, []string{"c", "a", "b"}
	if err := countingsort.SortLocalWithIdx(wide, names); err != nil || !slices.IsSorted(wide) || !slices.IsSorted(names) {
		t.Errorf("the widest range gives %v, %v and %v", wide, names, err)
	}
	if err := countingsort.SortLocal([]int{4, 9}, countingsort.Range(0, 8)); err == nil {
		t.Error("a key outside the range was accepted")
	}
}

func TestNASClassS(t *testing.T) {
	for _, p := range []int{1, 4, 5} {
		err := local.Run(p, func(c *comm.Comm) error {
			if nas.S.Verify(c, func([]int32) error { return nil }) == nil {
				return fmt.Errorf("unsorted keys pass the check")
			}
			return nas.S.Verify(c, func(keys []int32) error { return countingsort.Sort(c, keys, countingsort.Range(0, 2047)) })
		})
		if err != nil {
			t.Errorf("%d ranks: %v", p, err)
		}
	}
}

func TestBadInputIsAnErrorOnEveryRank(t *testing.T) {
	plain := func(c *comm.Comm, keys []int64) error { return countingsort.Sort(c, keys) }
	given := func(opt countingsort.Option) func(*comm.Comm, []int64) error {
		return func(c *comm.Comm, keys []int64) error { return countingsort.Sort(c, keys, opt) }
	}
	for want, test := range map[string]struct {
		keys []int64 // of rank 1
		sort func(*comm.Comm, []int64) error
	}{
		"key 10 is outside the range 0 to 9": {[]int64{10, 2}, given(countingsort.Range(0, 9))},
		"key -1 is outside":                  {[]int64{3, -1}, given(countingsort.Range[uint8](0, 9))},
		"the range 5 to 4 is empty":          {nil, given(countingsort.Range(5, 4))},
		"1 keys but 0 indices": {[]int64{1}, func(c *comm.Comm, keys []int64) error {
			return countingsort.SortWithIdx(c, keys, []int{})
		}},
		"holds pointers": {nil, func(c *comm.Comm, keys []int64) error { return countingsort.SortWithIdx(c, keys, []string{}) }},
		"it sorts uint8 keys, but rank 0 sorts int64 keys": {nil, func(c *comm.Comm, _ []int64) error {
			return countingsort.Sort(c, []uint8{1})
		}},
	} {
		err := local.Run(3, func(c *comm.Comm) error {
			keys, sort := []int64{2, 1}, plain
			if c.Rank() == 1 {
				keys, sort = test.keys, test.sort
			}
			got := slices.Clone(keys)
			if err := sort(c, got); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "rank 1") {
				return fmt.Errorf("got %w", err)
			}
			return cmp.Or(sortcases.Same(got, keys), sorts([][]int{{3}, {}, {2, 1}})(c))
		})
		if err != nil {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func ExampleSortWithIdx() {
	ages, ids := [][]int{{30, -2, 30}, {7, 30}}, [][]rune{[]rune("abc"), []rune("de")}
	err := local.Run(2, func(c *comm.Comm) error {
		return countingsort.SortWithIdx(c, ages[c.Rank()], ids[c.Rank()])
	})
	fmt.Printf("%v %c %v\n", ages, ids, err)
	// Output: [[-2 7 30] [30 30]] [[b d a] [c e]] <nil>
}

func ExampleSort() {
	keys := [][]int64{{7, 1 << 60, -3}, {7, 0}}
	err := local.Run(2, func(c *comm.Comm) error { return countingsort.Sort(c, keys[c.Rank()]) })
	fmt.Println(keys, err)
	// Output: [[-3 0 7] [7 1152921504606846976]] <nil>
}
