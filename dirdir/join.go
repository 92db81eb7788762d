package dirdir

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/sortkernels"
)

// join replaces each of asked with the address of the first of held that equals it, or
// with nowhere. It is a bucket's matching, and may reorder held and addresses.
func join(f *scratch.Frame, asked, held, addresses []int64) {
	if len(held) == 0 {
		clear(asked)
		return
	}
	// Up to this many ids in the range for each that is held, an array takes no more memory than sorting does.
	const maxSpread = 3
	least := slices.Min(held)
	if span := uint64(slices.Max(held) - least); span < maxSpread*uint64(len(held)) {
		joinDense(scratch.Borrow[int64](f, int(span)+1), least, asked, held, addresses)
		return
	}
	joinSparse(f, asked, held, addresses)
}

// joinDense is join through an array with a place for every id from least on.
func joinDense(array []int64, least int64, asked, held, addresses []int64) {
	raw.Clear(array)
	for i, id := range slices.Backward(held) {
		array[id-least] = addresses[i]
	}
	for i, id := range asked {
		address := int64(nowhere)
		if offset := uint64(id - least); offset < uint64(len(array)) {
			address = array[offset]
		}
		asked[i] = address
	}
}

// joinSparse is join by sorting both lists. That beats a hash table, which would miss the
// cache at every look.
func joinSparse(f *scratch.Frame, asked, held, addresses []int64) {
	sortkernels.SortWithIdx(held, addresses)
	ids, places := distinct.Sorted(f, asked)
	next := 0
	for i, id := range ids {
		for next < len(held)-1 && held[next] < id {
			next++
		}
		ids[i] = nowhere
		if held[next] == id {
			ids[i] = addresses[next]
		}
	}
	for i, place := range places {
		asked[place] = ids[i]
	}
}
