package sortkernels

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The sorts here are for so few keys that finding a kernel may cost more than sorting.

const (
	// tinyKeys is the most that Sort tries to sort by insertion.
	tinyKeys = 24
	// insertionKeys is the most that a carrying sort moves one by one.
	insertionKeys = 16
)

// trySortTiny sorts keys by insertion if they are very few or nearly in order, and hold
// no NaN or negative zero.
func trySortTiny[K Key](keys []K) bool {
	const (
		negativeZero = 1 << 63
		// With more keys and more descents than these, a network is faster.
		fewKeys, fewDescents = 5, 2
	)
	if len(keys) < 2 {
		return true
	}
	descents, before := 0, keys[0]
	for _, key := range keys {
		if order.IsFloat[K]() && (key != key || raw.Cast[uint64](float64(key)) == negativeZero) { //nolint:gocritic // math.IsNaN is not inlined here
			return false
		}
		descent := 0 // set apart from the sum, so that it compiles without a branch
		if key < before {
			descent = 1
		}
		descents, before = descents+descent, key
	}
	if descents == 0 {
		return true
	}
	if descents == len(keys)-1 {
		slices.Reverse(keys)
		return true
	}
	if len(keys) > fewKeys && descents > min(len(keys)/4, fewDescents) {
		return false
	}

	for i := 1; i < len(keys); i++ {
		key, j := keys[i], i
		for ; j > 0 && key < keys[j-1]; j-- {
			keys[j] = keys[j-1]
		}
		keys[j] = key
	}
	return true
}

func insertionSort[K Key, I, J any](descending bool, keys []K, idx []I, idx2 []J) {
	for i := 1; i < len(keys); i++ {
		key, item, item2, j := keys[i], idx[i], idx2[i], i
		for ; j > 0 && precedes(descending, key, keys[j-1]); j-- {
			keys[j], idx[j], idx2[j] = keys[j-1], idx[j-1], idx2[j-1]
		}
		keys[j], idx[j], idx2[j] = key, item, item2
	}
}

func precedes[K Key](descending bool, a, b K) bool {
	if descending {
		return cmp.Less(b, a)
	}
	return cmp.Less(a, b)
}
