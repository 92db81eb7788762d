package columns

import (
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// tryComparing sorts keys if they are reversed or nearly in order. Otherwise it gives up
// early, and has kept equal keys in their order.
func tryComparing[S raw.Text](keys []S, descending bool) bool {
	// A key far from its place takes two moves for each key that it passes: one as it is
	// carried along, and one when its partner in a swap goes back. Few strings are sorted
	// too quickly for that to pay.
	movesEach, spareMoves := 2, 0
	if len(keys) <= fewStrings {
		movesEach, spareMoves = 0, 1
	}
	outOfOrder := outOfOrderSign(descending)
	return insert(keys, reverseDescent(keys, outOfOrder), outOfOrder, movesEach, spareMoves) == len(keys)
}

// insertionStrings is the most that are sorted fastest by insertion.
const insertionStrings = 12

// sortByInsertion sorts up to insertionStrings keys. Once a second is out of order, it
// compares their heads first.
func sortByInsertion[S raw.Text](keys []S, descending bool) {
	if len(keys) < 2 {
		return
	}
	flip, outOfOrder := allOnesIf(descending), outOfOrderSign(descending)
	i := insert(keys, countCopies(keys), outOfOrder, 0, 1)
	if i == len(keys) {
		return
	}
	var heads [insertionStrings]uint64
	for j := range keys {
		heads[j] = head(raw.StringAt(keys, j)) ^ flip
	}
	for ; i < len(keys); i++ {
		key, h, j := keys[i], heads[i], i
		for ; j > 0 && h <= heads[j-1]; j-- {
			if h == heads[j-1] && strings.Compare(raw.StringAt(keys, j-1), raw.String(key)) != outOfOrder {
				break
			}
			keys[j], heads[j] = keys[j-1], heads[j-1]
		}
		keys[j], heads[j] = key, h
	}
}

// outOfOrderSign returns what strings.Compare gives for neighbours that are out of order.
func outOfOrderSign(descending bool) int { return 1 - 2*raw.OneIf[int](descending) }

// insert is an insertion sort of keys, of which the first few are in order. It stops once it
// has made the spare moves and some for each key that it has reached, and returns how many
// keys are in order by then.
func insert[S raw.Text](keys []S, i, outOfOrder, movesEach, spareMoves int) int {
	for ; ; i++ {
		if i = nextDescent(keys, i, outOfOrder); i == len(keys) || spareMoves+movesEach*i <= 0 {
			return i
		}
		key, j := keys[i], i-1
		for keys[i] = keys[j]; j > 0 && strings.Compare(raw.StringAt(keys, j-1), raw.String(key)) == outOfOrder; j-- {
			keys[j] = keys[j-1]
		}
		keys[j], spareMoves = key, spareMoves-(i-j)
	}
}

// nextDescent returns the first key from i on that belongs before its neighbour, or len(keys).
func nextDescent[S raw.Text](keys []S, i, outOfOrder int) int {
	for i < len(keys) && strings.Compare(raw.StringAt(keys, i-1), raw.StringAt(keys, i)) != outOfOrder {
		i++
	}
	return i
}

// countCopies returns how many of the first keys are equal.
func countCopies[S raw.Text](keys []S) int {
	first, n := raw.StringAt(keys, 0), 1
	for n < len(keys) && raw.StringAt(keys, n) == first {
		n++
	}
	return n
}

// reverseDescent puts the keys before the first rise in order, and returns their number.
func reverseDescent[S raw.Text](keys []S, outOfOrder int) int {
	end := 1
	for end < len(keys) && strings.Compare(raw.StringAt(keys, end-1), raw.StringAt(keys, end)) == outOfOrder {
		end++
	}
	// Each run of equal keys is reversed twice, and so keeps its order.
	equalFrom := end - 1
	end = equalFrom + countCopies(keys[equalFrom:])
	for ; end < len(keys); end++ {
		sign := strings.Compare(raw.StringAt(keys, end-1), raw.StringAt(keys, end))
		if sign == -outOfOrder {
			break
		}
		if sign == outOfOrder {
			if end-equalFrom > 1 {
				slices.Reverse(keys[equalFrom:end])
			}
			equalFrom = end
		}
	}
	if equalFrom > 0 {
		slices.Reverse(keys[equalFrom:end])
		slices.Reverse(keys[:end])
	}
	return end
}
