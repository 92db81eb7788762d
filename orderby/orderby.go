package orderby

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/sortkernels"
)

// Argsort returns the rows in order: by the first column, then by the next among
// those that tie, and at last by their positions. It leaves the columns alone. It
// panics if there are none, or if their lengths differ.
func Argsort(by []Column, opts ...sortkernels.Option) []int {
	order := scratch.Make[int](countRows(by))
	sortRows(engine.PlanOf(opts), order, nil, by)
	return order
}

// Top returns the first k rows of [Argsort], or all if there are fewer, without
// sorting the others. It panics as Argsort does, or if k is negative.
func Top(k int, by []Column, opts ...sortkernels.Option) []int {
	if k < 0 {
		panic(fmt.Sprintf("orderby: Top of %d rows", k))
	}
	top := scratch.Make[int](min(k, countRows(by)))
	columns.Top(engine.PlanOf(opts), top, appendViews(make([]columns.Column, 0, fewColumns), by))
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
	sortRows(engine.PlanOf(opts), order, repeats, by)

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
	if rows := countRows(by); rows != len(items) {
		panic(fmt.Sprintf("orderby: %d items, but the columns have %d rows", len(items), rows))
	}
	p, f := engine.PlanOf(opts), scratch.OpenFrame()
	defer f.Close()
	if len(by) == 1 && columns.TrySortingWide(p, f, items, by[0].view()) {
		return
	}
	order := scratch.Numbers[int](f, len(items))
	sortRows(p, order, nil, by)
	columns.Permute(f, items, order, p.Threads)
}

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
	columns.Permute(f, items, order, 1)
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
	rows, err := columns.CountRows(appendViews(make([]columns.Column, 0, fewColumns), by))
	if err != nil {
		panic("orderby: " + err.Error())
	}
	return rows
}

func sortRows(p *engine.Plan, order []int, repeats []bool, by []Column) {
	columns.Order(p, order, repeats, appendViews(make([]columns.Column, 0, fewColumns), by))
}

// fewColumns have their views on the stack.
const fewColumns = 8

func appendViews(views []columns.Column, by []Column) []columns.Column {
	for i := range by {
		views = append(views, *by[i].view())
	}
	return views
}
