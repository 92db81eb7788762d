// Package presorted finds the stable order of rows that are nearly in order, or nearly in
// reverse order, with about one comparison for each. It serves numbers, strings and tables.
//
// It compares all neighbours, and lays the rows out in the direction that most take. It
// then takes out the rows that break that order, sorts those, and merges them back
// (Levcopoulos and Petersson's Splitsort).
package presorted

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Rows are keys that can be compared.
type Rows interface {
	// Compare returns -1, 0 or 1 as row i precedes row j, ties with it or follows it.
	Compare(i, j int) int
	// CompareNeighbours sets signs[i] to Compare(first+i, first+i+1), for up to BatchRows signs.
	CompareNeighbours(signs []int, first int)
}

// BatchRows are compared in one call, and few enough that random rows are given up soon.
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

// Order looks for the order of len(order) rows, and overwrites that slice whatever it finds.
// A row that is out of place costs a search, so it allows one break in so many rows.
func Order(order []int, rows Rows, rowsPerBreak int) Finding {
	signs := order[:len(order)-1]
	unequal, trend, breaks := 0, 0, 0 // the trend is the descents less the ascents
	for from, to := 0, min(firstBatchRows, len(signs)); from < to; from, to = to, min(to+BatchRows, len(signs)) {
		batch := signs[from:to]
		rows.CompareNeighbours(batch, from)
		for _, sign := range batch {
			unequal, trend = unequal+sign&1, trend+sign
		}
		breaks = (unequal - max(trend, -trend)) / 2
		if breaks > earlyBreaks && (breaks > earlyBreaks+to/earlyRowsPerBreak || breaks > spareBreaks+len(order)/rowsPerBreak) {
			return Unordered
		}
	}
	switch {
	case unequal+trend == 0:
		return InOrder
	case trend <= 0:
		layForwards(order)
	default:
		layBackwards(order)
	}
	if breaks > 0 && !mend(order, rows, breaks) {
		return Unordered
	}
	return Ordered
}

// The two functions below turn the signs into rows. A row that belongs before the one in
// front of it is complemented, and so is negative.

func layForwards(order []int) {
	breaksOrder := 0
	for row, sign := range order {
		order[row], breaksOrder = row^-breaksOrder, raw.OneIf[int](sign > 0)
	}
}

// layBackwards reverses each run of ties twice, so that it keeps its order.
func layBackwards(order []int) {
	last, tiesFrom := len(order)-1, 0
	order[last] = 1
	for row, sign := range order {
		if order[row] = row; sign == 0 {
			continue
		}
		if row > tiesFrom {
			slices.Reverse(order[tiesFrom : row+1])
		}
		order[row] ^= -raw.OneIf[int](sign < 0)
		tiesFrom = row + 1
	}
	slices.Reverse(order)
}
