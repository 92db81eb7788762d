package columns

import (
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// insertionStrings is the most that are sorted faster by comparing them.
const insertionStrings = 16

// tryComparing sorts keys if they are few, reversed or nearly in order. Otherwise it gives
// up early, and has kept equal keys in their order.
func tryComparing[S raw.Text](keys []S, descending bool) bool {
	if len(keys) < 2 {
		return true
	}
	fall := 1 // what strings.Compare gives for neighbours that are out of order
	if descending {
		fall = -1
	}

	// Each key that is passed earns two moves, which a key far from its place takes: one
	// as it is carried along, and one when its partner in a swap goes back.
	const movesEach = 2
	moves := 0
	if len(keys) <= insertionStrings {
		moves = len(keys) * len(keys)
	}
	for i := reverseFall(keys, fall); ; i++ {
		if i = nextFall(keys, i, fall); i == len(keys) {
			return true
		}
		key, j := keys[i], i-1
		keys[i] = keys[j]
		for ; j > 0 && compare(keys[j-1], key) == fall; j-- {
			keys[j] = keys[j-1]
		}
		keys[j] = key
		if moves -= i - j; moves+movesEach*i < 0 {
			return false
		}
	}
}

func compare[S raw.Text](a, b S) int { return strings.Compare(raw.String(a), raw.String(b)) }

// nextFall returns the first key from i on that belongs before its neighbour, or len(keys).
func nextFall[S raw.Text](keys []S, i, fall int) int {
	for i < len(keys) && compare(keys[i-1], keys[i]) != fall {
		i++
	}
	return i
}

// reverseFall puts the keys before the first rise in order, and returns their number.
func reverseFall[S raw.Text](keys []S, fall int) int {
	// Each run of equal keys is reversed twice, and so keeps its order.
	end, equalFrom := 1, 0
	for ; end < len(keys); end++ {
		sign := compare(keys[end-1], keys[end])
		if sign == -fall {
			break
		}
		if sign == fall {
			slices.Reverse(keys[equalFrom:end])
			equalFrom = end
		}
	}
	if equalFrom > 0 {
		slices.Reverse(keys[equalFrom:end])
		slices.Reverse(keys[:end])
	}
	return end
}
