// Package presorted finds the stable order of rows that are nearly in order, or nearly in
// reverse order, with about one comparison for each. It serves numbers, strings and tables.
//
// It compares all neighbours, and lays the rows out in the direction that most take. It
// then takes out the rows that break that order, sorts those, and merges them back
// (Levcopoulos and Petersson's Splitsort).
package presorted

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Rows are keys that can be compared.
type Rows interface {
	// Compare returns -1, 0 or 1 as row i precedes row j, ties with it or follows it.
	Compare(i, j int) int
	// CompareNeighbours compares each of n rows, from the first on, with the next.
	CompareNeighbours(first, n int) Steps
}

// Steps have a bit for each of up to BatchRows rows: whether the next one is greater, or less.
type Steps struct{ Up, Down uint32 }

// Add enters the sign of the comparison of row i with the next.
func (s Steps) Add(i, sign int) Steps {
	return Steps{s.Up | raw.OneIf[uint32](sign < 0)<<(i&31), s.Down | raw.OneIf[uint32](sign > 0)<<(i&31)}
}

// BatchRows are compared in one call. They leave a bit for the row after the last.
const BatchRows = 31

// A Finding says what [Order] has made of some rows.
type Finding uint8

// The findings.
const (
	Unordered Finding = iota // too many rows are out of place
	InOrder                  // none is
	Ordered                  // the order has been written
)

const (
	// spareBreaks allow a few swaps, however few the rows.
	spareBreaks = 8
	// One in earlyRowsPerBreak of the rows so far may break the order, since breaks cluster.
	earlyRowsPerBreak, earlyBreaks = 8, 2
	// firstBatchRows of random rows have too many breaks four times in five.
	firstBatchRows = 11
)

// batches yields the first row and the number of rows of each batch.
func batches(pairs int) iter.Seq2[int, int] {
	return func(yield func(first, n int) bool) {
		for first, n := 0, firstBatchRows; first < pairs && yield(first, min(n, pairs-first)); {
			first, n = first+n, BatchRows
		}
	}
}

// Order looks for the order of len(order) rows, and overwrites that slice whatever it finds.
// A row that is out of place costs a search, so it allows one break in so many rows.
func Order(order []int, rows Rows, rowsPerBreak int) Finding {
	ups, downs := 0, 0
	for first, n := range batches(len(order) - 1) {
		steps := rows.CompareNeighbours(first, n)
		order[first], order[first+1] = int(steps.Up), int(steps.Down) // until the rows are laid out
		ups, downs = ups+bits.OnesCount32(steps.Up), downs+bits.OnesCount32(steps.Down)
		breaks := min(ups, downs)
		if breaks > earlyBreaks+(first+n)/earlyRowsPerBreak || breaks > spareBreaks && breaks > spareBreaks+len(order)/rowsPerBreak {
			return Unordered
		}
	}
	switch {
	case downs == 0:
		return InOrder
	case ups >= downs:
		layForwards(order)
	default:
		layBackwards(order)
	}
	if breaks := min(ups, downs); breaks > 0 && !mend(order, rows, breaks) {
		return Unordered
	}
	return Ordered
}

// The two functions below turn the steps into rows. A row that belongs before the one in
// front of it is complemented, and so is negative.

// number writes the rows of a batch in place of its steps, and returns those.
func number(order []int, first, n int) Steps {
	steps := Steps{uint32(order[first]), uint32(order[first+1])}
	for row := first; row < first+n; row++ {
		order[row] = row
	}
	return steps
}

func layForwards(order []int) {
	last, breaks := len(order)-1, uint32(0)
	for first, n := range batches(last) {
		breaks |= number(order, first, n).Down << 1
		for marks := breaks & (1<<n - 1); marks != 0; marks &= marks - 1 {
			order[first+bits.TrailingZeros32(marks)] ^= -1
		}
		breaks >>= n
	}
	order[last] = last ^ -int(breaks)
}

// layBackwards reverses each run of ties twice, so that it keeps its order.
func layBackwards(order []int) {
	last, tiesFrom := len(order)-1, 0
	for first, n := range batches(last) {
		steps := number(order, first, n)
		// A run of ties ends at each step. It needs work only if that is up, or follows a tie.
		ends := steps.Up | steps.Down
		afterEnd := ends<<1 | raw.OneIf[uint32](tiesFrom == first)
		for marks := steps.Up | ends&^afterEnd; marks != 0; marks &= marks - 1 {
			i := bits.TrailingZeros32(marks)
			slices.Reverse(order[runStart(ends&(1<<i-1), first, tiesFrom) : first+i+1])
			order[first+i] ^= -int(steps.Up >> i & 1)
		}
		tiesFrom = runStart(ends, first, tiesFrom)
	}
	order[last] = last
	slices.Reverse(order[tiesFrom:])
	slices.Reverse(order)
}

// runStart returns the row after the last of some ends in a batch, or else the given one.
func runStart(ends uint32, first, otherwise int) int {
	if ends == 0 {
		return otherwise
	}
	return first + bits.Len32(ends)
}
