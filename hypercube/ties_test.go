package hypercube_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/sortkernels"
)

// edgesKeepingTies is the serial model of KeepTies. Given the stable order of all rows, it
// returns where each of p shares starts in that, and the last ends. The weights are whole
// numbers, by row, or nil.
func edgesKeepingTies(p int, order []int, weights []float64, tie func(a, b int) bool) []int {
	n := len(order)
	weighted := slices.ContainsFunc(weights, func(w float64) bool { return w > 0 })
	before := make([]int64, n+1) // the weight before each place, times p
	for i, row := range order {
		weight := int64(1)
		if weighted {
			weight = int64(weights[row])
		}
		before[i+1] = before[i] + weight*int64(p)
	}
	edges := make([]int, p+1)
	edges[p] = n
	for rank := 1; rank < p; rank++ {
		target := before[n] / int64(p) * int64(rank)
		if !weighted {
			target = before[n/p*rank+min(rank, n%p)]
		}
		end, _ := slices.BinarySearch(before, target)
		if end == 0 {
			continue
		}
		start := end - 1
		for start > 0 && tie(order[start-1], order[start]) {
			start--
		}
		for end < n && tie(order[end-1], order[end]) {
			end++
		}
		edges[rank] = end
		if target-before[start] < before[end]-target {
			edges[rank] = start
		}
	}
	return edges
}

// A tiesCase is a random choice of the options that go with KeepTies.
type tiesCase struct {
	weights []float64 // of all rows, or nil
	using   []sortkernels.Option
	fanOut  int
}

func drawTiesCase(r *rand.Rand, rows int) tiesCase {
	tc := tiesCase{fanOut: 2 * r.IntN(2)}
	if r.IntN(2) == 0 {
		tc.using = append(tc.using, sortkernels.Descending())
	}
	if r.IntN(2) == 0 {
		tc.weights = make([]float64, rows)
		limit := []int{1, 2, 1000}[r.IntN(3)]
		for i := range tc.weights {
			tc.weights[i] = float64(r.IntN(limit))
		}
	}
	return tc
}

// options returns those of the rank that has the given rows.
func (tc tiesCase) options(from, to int) []hypercube.Option {
	opts := []hypercube.Option{hypercube.KeepTies(), hypercube.Using(tc.using...), hypercube.FanOut(tc.fanOut)}
	if tc.weights != nil {
		opts = append(opts, hypercube.Weights(tc.weights[from:to]))
	}
	return opts
}

func checkKeepTies[K hypercube.Key](t *testing.T, seed uint64, parts [][]K) {
	t.Helper()
	all, positions := slices.Concat(parts...), sortcases.Positions(parts)
	tc := drawTiesCase(rand.New(rand.NewPCG(seed, 4)), len(all))
	sorted, order := slices.Clone(all), orderby.Argsort([]orderby.Column{orderby.Numbers(all)}, tc.using...)
	sortkernels.GetSortFunction[K](tc.using...)(sorted)
	edges := edgesKeepingTies(len(parts), order, tc.weights, func(a, b int) bool { return cmp.Compare(all[a], all[b]) == 0 })

	err := local.Run(len(parts), func(c *comm.Comm) error {
		me := c.Rank()
		first, from, to := len(slices.Concat(parts[:me]...)), edges[me], edges[me+1]
		opts := tc.options(first, first+len(parts[me]))
		keys, err := hypercube.Sort(c, slices.Clone(parts[me]), opts...)
		if err := cmp.Or(err, sortcases.Same(keys, sorted[from:to])); err != nil {
			return fmt.Errorf("Sort: %w", err)
		}
		_, idx, err := hypercube.SortWithIdx(c, slices.Clone(parts[me]), positions[me], opts...)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(idx, order[from:to], func(got int64, want int) bool { return got == int64(want) }) {
			return fmt.Errorf("SortWithIdx gave %d rows, which are not rows %d to %d of the order", len(idx), from, to)
		}
		splitters, err := hypercube.SplittersOf(c, keys, opts...)
		if i := slices.IndexFunc(keys, func(key K) bool { return splitters.Owner(key) != me }); err == nil && i >= 0 {
			return fmt.Errorf("it holds %v, whose owner is rank %d", keys[i], splitters.Owner(keys[i]))
		}
		return err
	})
	if err != nil {
		t.Errorf("seed %d, %T on %d ranks: %v", seed, K(0), len(parts), err)
	}
}

func TestKeepTies(t *testing.T) {
	for seed := range uint64(60) {
		checkKeepTies(t, seed, randomParts[float64](seed))
		checkKeepTies(t, seed, randomParts[float32](seed+100))
		checkKeepTies(t, seed, randomParts[int8](seed+200))
	}
	for i, input := range sortcases.All {
		for _, m := range []int{1, 700} {
			checkKeepTies(t, uint64(i+m), input.Parts(7, m))
		}
		checkKeepTies(t, uint64(i), input.Parts(3, 20_000)) // several rounds of selection
	}
}

// Sort tells these apart by their bits, and the middle of all keys falls between them.
func TestKeepTiesOfZerosAndNaNs(t *testing.T) {
	for _, pair := range [][2]float64{{0, math.Copysign(0, -1)}, {math.NaN(), math.Copysign(math.NaN(), -1)}} {
		for seed := range uint64(8) {
			checkKeepTies(t, seed, [][]float64{{pair[0], pair[1]}, {pair[1], pair[0]}})
		}
	}
}

func TestKeepTiesInOrders(t *testing.T) {
	for seed := range 60 {
		r := rand.New(rand.NewPCG(uint64(seed), 5))
		p, ordering := 1+r.IntN(6), seed%orderings
		tab := drawTable(r, p, 4000)
		tc := drawTiesCase(r, len(tab.id))
		order := orderby.Argsort(tab.by(ordering, 0, len(tab.id)), tc.using...)
		edges := edgesKeepingTies(p, order, tc.weights, func(a, b int) bool { return tab.tie(ordering, a, b) })
		err := local.Run(p, func(c *comm.Comm) error {
			me := c.Rank()
			from, to := tab.starts[me], tab.starts[me+1]
			s, err := hypercube.Order(c, tab.by(ordering, from, to), tc.options(from, to)...)
			if err != nil {
				return err
			}
			return checkOrder(s, tab.id[from:to], order[edges[me]:edges[me+1]])
		})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// tie reports whether two rows are equal in every column of an ordering.
func (t table) tie(ordering, a, b int) bool {
	name, amount, shop := t.name[a] == t.name[b], cmp.Compare(t.amount[a], t.amount[b]) == 0, t.shop[a] == t.shop[b]
	nullable := func(equal bool) bool { return t.valid[a] == t.valid[b] && (equal || !t.valid[a]) }
	return [orderings]bool{amount, shop, name, name && nullable(amount) && shop, nullable(name) && shop}[ordering]
}

func TestKeepTiesRefused(t *testing.T) {
	keep := hypercube.KeepTies()
	checkRefusedByAll(t, "with KeepTies, but rank 0", func(c *comm.Comm, isOdd bool) error {
		opt := hypercube.Using()
		if isOdd {
			opt = keep
		}
		_, err := hypercube.Sort(c, []int{2, 1}, opt)
		return err
	})
	checkRefusedByAll(t, "Counts and KeepTies exclude each other", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Sort(c, []int{2, 1}, keep, hypercube.Counts(2))
		return err
	})
	checkRefusedByAll(t, "the classic form takes no KeepTies", func(c *comm.Comm, _ bool) error {
		alone, err := c.Split(c.Rank(), 0) // the classic form needs a power of two of ranks
		if err != nil {
			return err
		}
		_, err = hypercube.Sort(alone, []int{2, 1}, keep, hypercube.Classic())
		return err
	})
	checkRefusedByAll(t, "Top takes no Weights and no KeepTies", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Top(c, 1, []orderby.Column{orderby.Numbers([]int{2, 1})}, keep)
		return err
	})
	checkRefusedByAll(t, "a selection takes no KeepTies", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Select(c, []int{2, 1}, []int64{0}, keep)
		return err
	})
	checkRefusedByAll(t, "a selection takes no KeepTies", func(c *comm.Comm, _ bool) error {
		_, err := hypercube.Quantiles(c, []int{2, 1}, []float64{0.5}, keep)
		return err
	})
}
