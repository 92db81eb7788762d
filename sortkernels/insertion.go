package sortkernels

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The sorts here are for so few keys that finding a kernel may cost more than sorting.

const (
	// tinyKeys is the most that Sort tries to sort by insertion.
	tinyKeys = 24
	// insertionKeys is the most that a carrying sort moves one by one.
	insertionKeys = 16
)

// trySortTiny sorts keys by insertion, for as long as that takes few moves and meets no
// NaN or pair of unlike zeros. If it gives up, it leaves the same keys in some order.
func trySortTiny[K Key](keys []K) bool {
	if seemReversed(keys) {
		slices.Reverse(keys)
	}
	// With no more keys than this to go, insertion is faster than a network, whatever it moves.
	const nearlyDone = 6
	moves := 0
	for i := 1; i < len(keys); i++ {
		key := keys[i]
		if inOrder(keys[i-1], key) {
			continue
		}
		j := i
		for ; j > 0 && key < keys[j-1]; j-- {
			keys[j] = keys[j-1]
		}
		keys[j] = key
		moves += i - j

		isSlow := moves > i+1 && len(keys)-i > nearlyDone
		if isSlow || j > 0 && !inOrder(keys[j-1], key) {
			return false
		}
	}
	return true
}

// inOrder reports whether a may come before b. It is false if either is a NaN, or if they
// are unlike zeros.
func inOrder[K Key](a, b K) bool {
	if !order.IsFloat[K]() {
		return a <= b
	}
	return a < b || a == b && math.Float64bits(float64(a)) == math.Float64bits(float64(b))
}

// seemReversed reports whether the first two keys descend, and five that are evenly spaced.
func seemReversed[K Key](keys []K) bool {
	if len(keys) < 5 || keys[0] <= keys[1] {
		return false
	}
	step := (len(keys) - 1) / 4
	return keys[0] > keys[step] && keys[step] > keys[2*step] && keys[2*step] > keys[3*step] && keys[3*step] > keys[4*step]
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
