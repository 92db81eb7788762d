package orderby

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/sortkernels"
)

// Argsort returns the rows in order: by the first column, then by the next among
// those that tie, and at last by their positions. It leaves the columns alone. It
// panics if there are none, or if their lengths differ.
func Argsort(by []Column, opts ...sortkernels.Option) []int {
	order := scratch.Make[int](countRows(by))
	columns.Order(planOf(opts), order, nil, columns.OpenAll(by))
	return order
}

// Top returns the first k rows of [Argsort], or all if there are fewer, without
// sorting the others. It panics as Argsort does, or if k is negative.
func Top(k int, by []Column, opts ...sortkernels.Option) []int {
	if k < 0 {
		panic(fmt.Sprintf("orderby: Top of %d rows", k))
	}
	top := scratch.Make[int](min(k, countRows(by)))
	columns.Top(planOf(opts), top, columns.OpenAll(by))
	return top
}

// Groups returns the order of [Argsort], and the boundaries of the rows that are
// equal in every column. Group g is order[bounds[g]:bounds[g+1]], so bounds starts
// with 0 and ends with the number of rows.
func Groups(by []Column, opts ...sortkernels.Option) (order, bounds []int) {
	f := scratch.OpenFrame()
	defer f.Close()
	order = scratch.Make[int](countRows(by))
	repeats := scratch.Borrow[bool](f, len(order))
	raw.Clear(repeats)
	columns.Order(planOf(opts), order, repeats, columns.OpenAll(by))

	groups := len(order)
	for _, repeat := range repeats {
		groups -= raw.OneIf[int](repeat)
	}
	bounds = make([]int, 0, groups+1)
	for i, repeat := range repeats {
		if !repeat {
			bounds = append(bounds, i)
		}
	}
	return order, append(bounds, len(order))
}

// Sort puts items into the order of [Argsort]. The columns may be views of items,
// since they are read before any moves. It panics unless they have a row for each item.
func Sort[E any](items []E, by []Column, opts ...sortkernels.Option) {
	if len(items) <= stackedRows {
		order := raw.NoEscape(new([stackedRows]int))[:len(items)]
		if findOrder(order, by, opts) {
			stage.PermuteInPlace(items, order)
		}
		return
	}
	f := scratch.OpenFrame()
	defer f.Close()
	checkItems(len(items), by)
	p := planOf(opts)
	if len(by) == 1 && columns.TrySortingWide(p, f, raw.Address(items), raw.Size[E](), by[0].view()) {
		return
	}
	order := scratch.Numbers[int](f, len(items))
	if found := columns.Find(p, order, nil, columns.OpenAll(by)); found != presorted.InOrder {
		columns.Permute(f, items, order, found, p.Threads)
	}
}

// Up to stackedRows items have their order on the stack. The sorts of more would put a
// pointer to it in a pool.
const stackedRows = columns.InsertedRows

// findOrder writes the order of a few items, and reports whether any must move.
func findOrder(order []int, by []Column, opts []sortkernels.Option) bool {
	checkItems(len(order), by)
	return columns.Find(planOf(opts), order, nil, columns.OpenAll(by)) != presorted.InOrder
}

func checkItems(items int, by []Column) {
	if rows := countRows(by); rows != items {
		panic(fmt.Sprintf("orderby: %d items, but the columns have %d rows", items, rows))
	}
}

// planOf spares the callers of [Sort] from compiling the generic function.
//
//go:noinline
func planOf(opts []sortkernels.Option) *engine.Plan { return engine.PlanOf(opts) }

// Permute sets items[i] to the old items[order[i]]. It panics, before it moves any,
// unless order holds each position of items once and does not overlap them.
func Permute[E any](items []E, order []int) {
	if len(order) != len(items) {
		panic(fmt.Sprintf("orderby: %d items, but order has length %d", len(items), len(order)))
	}
	if raw.Overlap(items, order) {
		panic("orderby: order overlaps items")
	}
	f := scratch.OpenFrame()
	defer f.Close()
	checkPermutation(f, order)
	columns.Gather(f, items, order, 1)
}

func checkPermutation(f *scratch.Frame, order []int) {
	seen := scratch.Numbers[uint64](f, (len(order)+63)/64)
	raw.Clear(seen)
	for i, row := range order {
		if uint(row) >= uint(len(order)) {
			panic(fmt.Sprintf("orderby: order is not a permutation: order[%d] is %d, among %d items", i, row, len(order)))
		}
		word, bit := &seen[uint(row)/64], uint64(1)<<(uint(row)%64)
		if *word&bit != 0 {
			panic(fmt.Sprintf("orderby: order is not a permutation: order[%d] repeats %d", i, row))
		}
		*word |= bit
	}
}

func countRows(by []Column) int {
	rows, err := columns.CountRows(columns.OpenAll(by))
	if err != nil {
		panic("orderby: " + err.Error())
	}
	return rows
}
