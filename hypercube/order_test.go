package hypercube_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/schedule"
	"github.com/lanesort/lanesort/sortkernels"
)

// A table is spread over ranks by its rows.
type table struct {
	name   []string
	amount []float64
	valid  []bool
	shop   []int16
	id     []int
	starts []int // of each rank's rows, and then their number
}

func drawTable(r *rand.Rand, ranks, mostRows int) table {
	t := table{starts: []int{0}}
	amounts := []float64{math.NaN(), -math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), 256, 255}
	for range ranks {
		for range r.IntN(1 + mostRows>>r.IntN(8)) {
			name := []byte(strings.Repeat("prefix", r.IntN(3)))
			for range r.IntN(4) {
				name = append(name, "\x00\x01a\xff"[r.IntN(4)])
			}
			amount := amounts[r.IntN(len(amounts))]
			if r.IntN(2) == 0 {
				amount = r.NormFloat64()
			}
			t.name, t.amount, t.valid = append(t.name, string(name)), append(t.amount, amount), append(t.valid, r.IntN(5) > 0)
			t.shop, t.id = append(t.shop, int16(r.IntN(600)-300)), append(t.id, len(t.id))
		}
		t.starts = append(t.starts, len(t.id))
	}
	return t
}

const orderings = 5

// by returns the columns of some rows, for one of the orderings.
func (t table) by(ordering, from, to int) []orderby.Column {
	name, amount, shop := orderby.Strings(t.name[from:to]), orderby.Numbers(t.amount[from:to]), orderby.Numbers(t.shop[from:to])
	valid := t.valid[from:to]
	if !slices.Contains(valid, false) {
		valid = nil // as Arrow leaves out the bitmap of a batch without nulls
	}
	return [orderings][]orderby.Column{
		{amount}, {shop.Descending()}, {name},
		{name.Descending(), amount.Descending().NullsLast(valid), shop},
		{name.NullsFirst(valid), shop.Descending()},
	}[ordering]
}

// checkOrder checks that s takes the caller's ids to want, and back.
func checkOrder(s *schedule.Schedule, ids, want []int) error {
	got, back := make([]int, len(want)), make([]int, len(ids))
	if err := cmp.Or(schedule.Gather(s, ids, got), sortcases.Same(got, want)); err != nil {
		return err
	}
	copy(back, ids)
	for i := range got {
		got[i] = ^got[i]
	}
	if err := schedule.Scatter(s, got, back, comm.Replace); err != nil {
		return err
	}
	for i, id := range back {
		if id != ids[i] && id != ^ids[i] {
			return fmt.Errorf("row %d got back %d", ids[i], id)
		}
	}
	return nil
}

func TestOrderAndTop(t *testing.T) {
	for seed := range 100 {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		p := 1 + r.IntN(6)
		tab, using := drawTable(r, p, 4000), []sortkernels.Option{}
		if r.IntN(3) == 0 {
			using = append(using, sortkernels.Descending())
		}
		all := orderby.Argsort(tab.by(seed%orderings, 0, len(tab.id)), using...)
		k := r.IntN(2 + len(all)>>r.IntN(6))
		err := local.Run(p, func(c *comm.Comm) error {
			me := c.Rank()
			from, to := tab.starts[me], tab.starts[me+1]
			by, ids, opt := tab.by(seed%orderings, from, to), tab.id[from:to], hypercube.Using(using...)
			s, err := hypercube.Order(c, by, opt)
			if err != nil {
				return err
			}
			if err := checkOrder(s, ids, sortcases.Deal(all, p)[me]); err != nil {
				return fmt.Errorf("Order: %w", err)
			}
			if s, err = hypercube.Order(c, by, opt, hypercube.Counts(to-from)); err != nil {
				return err
			}
			if err := checkOrder(s, ids, all[from:to]); err != nil {
				return fmt.Errorf("Order into counts: %w", err)
			}
			if s, err = hypercube.Top(c, k, by, opt); err != nil {
				return err
			}
			if me > 0 {
				return checkOrder(s, ids, nil)
			}
			return checkOrder(s, ids, all[:min(k, len(all))])
		})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestOrderByWeights(t *testing.T) {
	for seed := range 20 {
		r := rand.New(rand.NewPCG(uint64(seed), 4))
		p := 2 + r.IntN(5)
		tab := drawTable(r, p, 2000)
		weights := make([]float64, len(tab.id))
		for i := range weights {
			weights[i] = weightDrawers[seed%3](r)
		}
		ids, got := make([][]int, p), make([][]float64, p)
		err := local.Run(p, func(c *comm.Comm) error {
			me := c.Rank()
			from, to := tab.starts[me], tab.starts[me+1]
			s, err := hypercube.Order(c, tab.by(seed%orderings, from, to), hypercube.Weights(weights[from:to]))
			if err != nil {
				return err
			}
			ids[me], got[me] = make([]int, s.Wanted()), make([]float64, s.Wanted())
			return cmp.Or(schedule.Gather(s, tab.id[from:to], ids[me]), schedule.Gather(s, weights[from:to], got[me]))
		})
		want := orderby.Argsort(tab.by(seed%orderings, 0, len(tab.id)))
		if err := cmp.Or(err, sortcases.Same(slices.Concat(ids...), want), checkBalanced(got)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestRanksThatDifferInTheirColumns(t *testing.T) {
	numbers := orderby.Numbers([]int32{1})
	for want, odd := range map[string][]orderby.Column{
		"by (float32)":                    {orderby.Numbers([]float32{1})},
		"by (strings)":                    {orderby.Strings([]string{""})},
		"by (int32 descending)":           {numbers.Descending()},
		"by (int32 nulls last)":           {numbers.NullsLast(nil)},
		"by (int32, bools)":               {numbers, orderby.Bools([]bool{true})},
		"no column":                       nil,
		"column 1 has 0 rows, but column": {numbers, {}},
	} {
		checkRefusedByAll(t, want, func(c *comm.Comm, isOdd bool) error {
			by := []orderby.Column{numbers}
			if isOdd {
				by = odd
			}
			_, err := hypercube.Order(c, by)
			return err
		})
	}
	checkRefusedByAll(t, "it finds the top 1 by", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Top(c, c.Rank(), []orderby.Column{numbers})
		return err
	})
}

func TestOrderOfALongStringBeforeManyShort(t *testing.T) {
	names := slices.Repeat([]string{"b"}, 100_000)
	names[0] = strings.Repeat("a", 1<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := local.Run(1, func(c *comm.Comm) error {
		_, err := hypercube.Order(c, []orderby.Column{orderby.Strings(names)})
		return err
	})
	runtime.ReadMemStats(&after)
	if mib := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || mib > 100 {
		t.Errorf("it allocated %d MiB, with the error %v", mib, err)
	}
}
