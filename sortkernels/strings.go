package sortkernels

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// SortStrings sorts keys stably by their bytes, in the order of [slices.Sort] and
// [bytes.Compare]. It moves only the slice's elements, and never the bytes.
func SortStrings[S ~string | ~[]byte](keys []S, opts ...Option) {
	p := engine.PlanOf(opts)
	if !tryComparing(keys, p.Descending) {
		columns.SortStrings(p, keys)
	}
}

// insertionStrings is the most that are sorted faster by comparing them.
const insertionStrings = 16

// tryComparing sorts keys if they are few, reversed or nearly in order. Otherwise it gives
// up early, and has kept equal keys in their order.
func tryComparing[S raw.Text](keys []S, descending bool) bool {
	precedes := func(a, b S) bool {
		if descending {
			a, b = b, a
		}
		return raw.String(a) < raw.String(b)
	}
	falling := 1
	for falling < len(keys) && precedes(keys[falling], keys[falling-1]) {
		falling++
	}
	if falling > len(keys) {
		return true
	}
	slices.Reverse(keys[:falling])

	// Each key that is passed earns two moves, which a key far from its place takes: one
	// as it is carried along, and one when its partner in a swap goes back.
	const movesEach = 2
	moves := 0
	if len(keys) <= insertionStrings {
		moves = len(keys) * len(keys)
	}
	for i := falling; i < len(keys); i++ {
		key, j := keys[i], i
		for ; j > 0 && precedes(key, keys[j-1]); j-- {
			keys[j] = keys[j-1]
		}
		if j < i {
			keys[j] = key
			if moves -= i - j; moves+movesEach*i < 0 {
				return false
			}
		}
	}
	return true
}
