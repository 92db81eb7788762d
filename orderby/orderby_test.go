package orderby_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/testing/recipes"
	"github.com/lanesort/lanesort/internal/testing/steady"
	"github.com/lanesort/lanesort/internal/testing/texts"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/sortkernels"
)

// A setting is a list of options under test.
type setting struct {
	name string
	opts []sortkernels.Option
}

// settings are the default, and each kernel as it is and with its thresholds lowered.
func settings() []setting {
	list := []setting{{name: "default"}}
	for i, name := range sortkernels.Kernels() {
		kernel := sortkernels.WithKernel(name)
		miniature := sortkernels.WithProfile(recipes.Profile(name, recipes.Nth(i), recipes.Miniature))
		list = append(list,
			setting{name, []sortkernels.Option{kernel}},
			setting{name + "/miniature/threads", []sortkernels.Option{kernel, miniature, sortkernels.Threads(3)}})
	}
	return list
}

func upTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// reference returns what Groups should.
func reference(n int, keys []key) (order, bounds []int) {
	compare := func(i, j int) int {
		for _, k := range keys {
			if sign := k.compare(i, j); sign != 0 {
				return sign
			}
		}
		return 0
	}
	order = upTo(n)
	slices.SortStableFunc(order, compare)
	for i := range order {
		if i == 0 || compare(order[i-1], order[i]) != 0 {
			bounds = append(bounds, i)
		}
	}
	return order, append(bounds, n)
}

func checkRows(t *testing.T, what string, got, want []int) {
	t.Helper()
	if !slices.Equal(got, want) {
		i := 0
		for i < min(len(got), len(want)) && got[i] == want[i] {
			i++
		}
		t.Fatalf("%s: from %d on got %v, want %v", what, i, got[i:min(i+8, len(got))], want[i:min(i+8, len(want))])
	}
}

func TestRandomTables(t *testing.T) {
	tables, settings := 600, settings()
	if testing.Short() {
		tables = 100
	}
	for seed := range tables {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		n, reversed := r.IntN(pick(r, 4, 20, 300, 300, 2000, 2000, 12_000)), r.IntN(5) == 0
		var keys []key
		var by []orderby.Column
		table := fmt.Sprintf("seed %d, %d rows", seed, n)
		for range 1 + r.IntN(pick(r, 3, 3, 10)) {
			k := drawKey(r, n, reversed)
			keys, by, table = append(keys, k), append(by, k.column), table+"; "+k.name
		}
		wantOrder, wantBounds := reference(n, keys)

		for _, s := range settings {
			what, opts := table+", on "+s.name, s.opts
			if reversed {
				opts = append(slices.Clip(opts), sortkernels.Descending())
			}
			checkRows(t, "Argsort of "+what, orderby.Argsort(by, opts...), wantOrder)
			k := pick(r, 0, 1, 2, 10, 100, n/9, n, n+1)
			checkRows(t, fmt.Sprint("Top ", k, " of ", what), orderby.Top(k, by, opts...), wantOrder[:min(k, n)])
			if r.IntN(2) == 0 {
				order, bounds := orderby.Groups(by, opts...)
				checkRows(t, "Groups of "+what, order, wantOrder)
				checkRows(t, "bounds of "+what, bounds, wantBounds)
			} else {
				items := upTo(n)
				orderby.Sort(items, by, opts...)
				checkRows(t, "Sort of "+what, items, wantOrder)
			}
		}
	}
}

// Columns that are drawn at random are in no order, so these are views of their rows in one.
func TestTablesNearlyInOrder(t *testing.T) {
	type row struct {
		name   string
		amount float64
	}
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		n := 2 + r.IntN(pick(r, 24, 100, 5000))
		limit, perName := 1+r.IntN(2*n), 1+r.IntN(20)
		rows, valid := make([]row, n), make([]bool, n)
		for i, number := range texts.NearlyInOrder(n, limit, r) {
			rows[i], valid[i] = row{fmt.Sprintf("%05d", number/perName), float64(-number)}, number%perName > 1
		}
		want, _ := reference(n, []key{{compare: func(i, j int) int {
			sign := cmp.Or(strings.Compare(rows[i].name, rows[j].name), compareBools(valid[i], valid[j]))
			if sign == 0 && valid[i] {
				return cmp.Compare(rows[j].amount, rows[i].amount)
			}
			return sign
		}}})
		by := []orderby.Column{
			orderby.StringsOf(rows, func(r row) string { return r.name }),
			orderby.NumbersOf(rows, func(r row) float64 { return r.amount }).Descending().NullsFirst(valid),
		}
		what, items, k := fmt.Sprint("seed ", seed), upTo(n), r.IntN(n/8+2)
		orderby.Sort(items, by)
		checkRows(t, "Sort with "+what, items, want)
		checkRows(t, "Argsort with "+what, orderby.Argsort(by), want)
		checkRows(t, "Top with "+what, orderby.Top(k, by), want[:k])
	}
}

func TestScratchOnTheStackFollowsIt(t *testing.T) {
	steady.OnGrowingStacks(func() {
		for _, n := range []int{4, 40} {
			items := upTo(n)
			slices.Reverse(items)
			orderby.Sort(items, []orderby.Column{orderby.Numbers(items)}, sortkernels.MaxScratch(0))
			if !slices.Equal(items, upTo(n)) {
				t.Errorf("got %v", items)
			}
		}
	})
}

func TestColumnsWrittenInlineAllocateNothing(t *testing.T) {
	if raw.Race {
		t.Skip("the race detector makes pools drop what they are given")
	}
	type event struct {
		host string
		at   time.Time
		id   [16]byte
		size int32
	}
	for _, n := range []int{4, 100, 5000} {
		r, events, sizes, valid := rand.New(rand.NewPCG(3, 3)), make([]event, n), make([]float32, n), make([]bool, n)
		allocs := steady.Allocs(func() {
			for i := range events {
				events[i] = event{host: "ab"[r.IntN(2):], id: [16]byte{15: byte(r.IntN(3))}, size: r.Int32()}
			}
			orderby.Sort(events, []orderby.Column{
				orderby.StringsOf(events, func(e event) string { return e.host }),
				orderby.TimesOf(events, func(e event) time.Time { return e.at }).Descending(),
				orderby.Bytes16Of(events, func(e event) [16]byte { return e.id }),
				orderby.Numbers(sizes).NullsLast(valid),
				orderby.NumbersOf(events, func(e event) int32 { return e.size }),
			}, sortkernels.Descending())
		})
		if allocs > 0 {
			t.Errorf("a sort of %d events allocates %v times", n, allocs)
		}
	}
}

func TestKnownFaults(t *testing.T) {
	nan, otherNaN := math.NaN(), math.Copysign(math.NaN(), -1)
	valid, rising := []bool{false, true, true, true}, orderby.Numbers([]int{0, 1, 2, 3})
	year := func(y int) time.Time { return time.Date(y, 1, 1, 0, 0, 0, 0, time.UTC) }
	for name, c := range map[string]struct {
		by   []orderby.Column
		want []int
	}{
		"descending, nulls first":          {[]orderby.Column{rising.Descending().NullsFirst(valid)}, []int{0, 3, 2, 1}},
		"nulls first, and then descending": {[]orderby.Column{rising.NullsFirst(valid).Descending()}, []int{0, 3, 2, 1}},
		"sorted, but nulls wanted last":    {[]orderby.Column{rising.NullsLast(valid)}, []int{1, 2, 3, 0}},
		"no validity":                      {[]orderby.Column{rising.NullsLast(nil).ArrowNullsFirst(nil, 3)}, []int{0, 1, 2, 3}},
		"NaNs of both signs in a second key": {
			[]orderby.Column{orderby.Bools(make([]bool, 4)), orderby.Numbers([]float64{nan, otherNaN, 1, nan}), rising.Descending()},
			[]int{3, 1, 0, 2},
		},
		"padding": {[]orderby.Column{orderby.Strings([]string{" ", "\x00\x00", "a\x00", "\x00", "a", ""})}, []int{5, 3, 1, 0, 4, 2}},
		"years":   {[]orderby.Column{orderby.Times([]time.Time{year(9999), year(1600), year(2024), year(1)})}, []int{3, 1, 2, 0}},
	} {
		for _, s := range settings() {
			checkRows(t, name+" on "+s.name, orderby.Argsort(c.by, s.opts...), c.want)
		}
	}
}

func TestTopOfRowsInTheWorstOrder(t *testing.T) {
	const n = 50_000
	by := []orderby.Column{orderby.Numbers(upTo(n)).Descending()}
	checkRows(t, "Top", orderby.Top(3, by), []int{n - 1, n - 2, n - 3})
}

func TestColumnIsReadOnlyForRowsThatTie(t *testing.T) {
	const n = 10_000
	first := rand.New(rand.NewPCG(1, 1)).Perm(n)
	for i := range first {
		first[i] <<= 10
	}
	first[7] = first[5]
	read := map[int]bool{}
	second := orderby.NumbersOf(upTo(n), func(row int) int {
		read[row] = true
		return row
	})
	orderby.Argsort([]orderby.Column{orderby.Numbers(first), second})
	if len(read) != 2 || !read[5] || !read[7] {
		t.Errorf("the second column was read for %d rows, want rows 5 and 7", len(read))
	}
}

func TestPermute(t *testing.T) {
	items, order := []string{"a", "b", "c", "d"}, []int{2, 0, 3, 1}
	if orderby.Permute(items, order); !slices.Equal(items, []string{"c", "a", "d", "b"}) {
		t.Errorf("got %q", items)
	}
	checkRows(t, "the order", order, []int{2, 0, 3, 1})
	orderby.Permute([]struct{}{{}, {}}, []int{1, 0})
	orderby.Permute([]int(nil), nil)
}

func TestBadArgumentsPanicBeforeWriting(t *testing.T) {
	items := []int{2, 1, 0}
	three, two := orderby.Numbers(items), orderby.Numbers(items[:2])
	for want, call := range map[string]func(){
		"no column": func() { orderby.Argsort(nil) },
		"column 1 has 2 rows, but column 0 has 3": func() { orderby.Sort(items, []orderby.Column{three, two}) },
		"column 1 has 0 rows":                     func() { orderby.Top(0, []orderby.Column{three, {}}) },
		"3 items, but the columns have 2 rows":    func() { orderby.Sort(items, []orderby.Column{two}) },
		"Top of -1 rows":                          func() { orderby.Top(-1, []orderby.Column{three}) },
		"3 rows, but valid has length 1":          func() { three.NullsLast([]bool{true}) },
		"3 items, but order has length 2":         func() { orderby.Permute(items, []int{1, 0}) },
		"order[2] repeats 1":                      func() { orderby.Permute(items, []int{1, 0, 1}) },
		"order[2] is 3":                           func() { orderby.Permute(items, []int{1, 0, 3}) },
		"order[1] is -1":                          func() { orderby.Permute(items, []int{1, -1, 0}) },
		"order overlaps items":                    func() { orderby.Permute(items, items) },
		"offsets[0] is -1":                        func() { orderby.ArrowStrings([]int32{-1, 0}, nil) },
		"offsets[2] is 1":                         func() { orderby.ArrowStrings([]int64{0, 2, 1}, []byte("ab")) },
		"offsets[1] is 3":                         func() { orderby.ArrowStrings([]int32{0, 3}, []byte("abc")[:2]) },
		"does not hold 3 rows from bit 6":         func() { three.ArrowNullsLast([]byte{0}, 6) },
		"does not hold 1 rows from bit -1":        func() { orderby.ArrowBools([]byte{0}, -1, 1) },
		"5 bytes are not a whole number":          func() { orderby.FixedBytes(make([]byte, 5), 2) },
		"keys of width 0":                         func() { orderby.FixedBytes(nil, 0) },
		"3 halves":                                func() { orderby.Int128s(slices.Repeat([]uint64{0}, 3)) },
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.HasPrefix(message, "orderby: ") || !strings.Contains(message, want) {
					t.Errorf("panic %q, want %q", message, want)
				}
			}()
			call()
		}()
		checkRows(t, want, items, []int{2, 1, 0})
	}
}

func TestSteadyStateAllocatesOnlyTheResult(t *testing.T) {
	if raw.Race {
		t.Skip("the race detector makes pools drop what they are given")
	}
	const n = 10_000
	r := rand.New(rand.NewPCG(2, 2))
	by := []orderby.Column{bools(r, n).column, integers[int8](r, n).column, anyStrings(r, n).column, floats[float64](r, n).column}
	items, order := upTo(n), r.Perm(n)
	for name, c := range map[string]struct {
		call    func()
		results int
	}{
		"Argsort": {func() { orderby.Argsort(by) }, 1},
		"Top":     {func() { orderby.Top(10, by) }, 1},
		"Groups":  {func() { orderby.Groups(by) }, 2},
		"Sort":    {func() { orderby.Sort(items, by) }, 0},
		"Permute": {func() { orderby.Permute(items, order) }, 0},
	} {
		if allocs := steady.Allocs(c.call); allocs > c.results {
			t.Errorf("%s allocates %v times", name, allocs)
		}
	}
}
