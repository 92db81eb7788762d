package stage

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Go clears a local array, which must not take longer than the work. So these sizes have their own.
const fewestRanked, fewRanked = 8, 32

// rank compares each pair of keys once, and gives the later place to one of them.
func rank[W order.Word](ranks *Ranks, keys []W, negative, flip, offset, lo, hi, zero W) {
	ties := order.Ties[W]{Code: order.Code[W]{Negative: negative, Flip: flip, Offset: offset}, Min: lo, Max: hi, Zero: zero}
	var words []W
	if n := len(keys); n <= fewRanked {
		words = make([]W, fewRanked)[:n]
	} else {
		words = make([]W, MaxRanked)[:n]
	}
	for i, key := range keys {
		word, place := ties.Tie(ties.Encode(key)), uint8(i)
		for j, earlier := range words[:i] {
			isPassed := raw.OneIf[uint8](word < earlier)
			ranks[j] += isPassed
			place -= isPassed
		}
		words[i], ranks[i] = word, place
	}
}

func sortByRank[W, P order.Word](keys []W, payload []byte, negative, flip, offset, lo, hi, zero W) {
	var ranks Ranks
	rank(&ranks, keys, negative, flip, offset, lo, hi, zero)
	Place(keys, &ranks)
	Place(raw.Slice[P](payload), &ranks)
}

// Place moves each of up to MaxRanked elements to the index that is its rank.
func Place[T any](data []T, ranks *Ranks) {
	const mostCopiedBytes = 32 // a spare of larger elements would take too much of the stack
	switch n := len(data); {
	case raw.Size[T]() > mostCopiedBytes:
		spent := *ranks
		PlaceByCycles(data, &spent)
	case n <= fewestRanked:
		var spare [fewestRanked]T
		placeBy(spare[:n], data, ranks)
	case n <= fewRanked:
		var spare [fewRanked]T
		placeBy(spare[:n], data, ranks)
	default:
		var spare [MaxRanked]T
		placeBy(spare[:n], data, ranks)
	}
}

func placeBy[T any](spare, data []T, ranks *Ranks) {
	copy(spare, data)
	for i, rank := range ranks[:len(spare)] {
		data[rank] = spare[i]
	}
}

// PlaceByCycles is [Place] with no spare. It moves no element that is in its place, and uses
// up the ranks.
func PlaceByCycles[T any](data []T, ranks *Ranks) {
	for i := range data {
		for to := ranks[i]; int(to) != i; {
			data[i], data[to] = data[to], data[i]
			to, ranks[to] = ranks[to], to
		}
	}
}

// SetRanks sets the ranks of some rows, given those in order.
func SetRanks(ranks *Ranks, order []int) {
	for rank, row := range order {
		ranks[row] = uint8(rank)
	}
}

// PermuteInPlace sets data[i] to the old data[order[i]], and leaves order as it was. It moves
// no element that is in its place, but waits for each that it reads: so it is for few
// elements, or for an order that is nearly regular.
func PermuteInPlace[T any](data []T, order []int) {
	data = data[:len(order)]
	for start, from := range order {
		if from == start {
			continue
		}
		if from < 0 { // it has been moved, and marked
			order[start] = ^from
			continue
		}
		first, to := data[start], start
		for from != start {
			data[to], to = data[from], from
			from, order[to] = order[to], ^order[to]
		}
		data[to] = first
	}
}
