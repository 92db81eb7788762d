package presorted

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

const (
	// minNumbers are the least that package sample's probes take.
	minNumbers = 16
	// A stray costs about as much as the sort of numbersPerBreak saves.
	numbersPerBreak = 128
)

// MayOrderNumbers tells from a handful of keys whether [OrderNumbers] is worth a try.
func MayOrderNumbers[W order.Word](keys []W, ties *order.Ties[W]) bool {
	return len(keys) >= minNumbers && sample.InRuns(keys, ties.Code)
}

// OrderNumbers is [Order] for keys that compare by their words. It keeps no pointer.
func OrderNumbers[W order.Word](rows []int, keys []W, ties *order.Ties[W]) Finding {
	return Order(rows, raw.NoEscape(&numbers[W]{keys, *ties}), numbersPerBreak)
}

type numbers[W order.Word] struct {
	keys []W
	ties order.Ties[W]
}

func (n *numbers[W]) wordOf(key W) W { return n.ties.Tie(n.ties.Encode(key)) }

func (n *numbers[W]) Compare(i, j int) int {
	return cmp.Compare(n.wordOf(n.keys[i]), n.wordOf(n.keys[j]))
}

// CompareNeighbours goes backwards, so that each bit enters at the bottom.
func (n *numbers[W]) CompareNeighbours(first, count int) Steps {
	var up, down uint32
	keys, next, flip := n.keys[first:][:count], n.wordOf(n.keys[first+count]), n.ties.Flip
	if n.ties.OnlyFlips() {
		for _, key := range slices.Backward(keys) {
			word := key ^ flip
			up, down, next = 2*up+raw.OneIf[uint32](word < next), 2*down+raw.OneIf[uint32](word > next), word
		}
		return Steps{up, down}
	}
	for _, key := range slices.Backward(keys) {
		word := n.wordOf(key)
		up, down, next = 2*up+raw.OneIf[uint32](word < next), 2*down+raw.OneIf[uint32](word > next), word
	}
	return Steps{up, down}
}
