package presorted

import (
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

func (n *numbers[W]) Compare(i, j int) int { return signOf(n.wordOf(n.keys[i]), n.wordOf(n.keys[j])) }

func (n *numbers[W]) CompareNeighbours(signs []int, first int) {
	before, keys, flip := n.wordOf(n.keys[first]), n.keys[first+1:][:len(signs)], n.ties.Flip
	if n.ties.OnlyFlips() {
		for i, key := range keys {
			signs[i], before = signOf(before, key^flip), key^flip
		}
		return
	}
	for i, key := range keys {
		word := n.wordOf(key)
		signs[i], before = signOf(before, word), word
	}
}

// signOf is cmp.Compare without a branch.
func signOf[W order.Word](a, b W) int { return raw.OneIf[int](a > b) - raw.OneIf[int](a < b) }
