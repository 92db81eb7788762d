package distinct

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/sortkernels"
)

// Translate replaces each of sought with what goes with the first of keys that equals it,
// or with absent. It may reorder keys and values, and is fastest if sought comes in long
// ascending runs.
func Translate[T ID](f *scratch.Frame, sought, keys, values []T, absent T) {
	if b, ok := newBitmap(f, keys); ok {
		firsts := scratch.Borrow[T](f, b.count)
		for i, key := range slices.Backward(keys) {
			firsts[b.countLess(key)] = values[i]
		}
		for i, key := range sought {
			if sought[i] = absent; b.has(key) {
				sought[i] = firsts[b.countLess(key)]
			}
		}
		return
	}

	sortkernels.GetSortWithIdxFunction[T, T]()(keys, values)
	at := 0 // each search starts where the last ended
	for i, key := range sought {
		if at > 0 && key <= keys[at-1] {
			at = 0
		}
		at += countLess(keys[at:], key)
		if sought[i] = absent; at < len(keys) && keys[at] == key {
			sought[i] = values[at]
		}
	}
}

// countLess returns how many of the ascending values are less than value, in
// time logarithmic in that number.
func countLess[T ID](values []T, value T) (n int) {
	const near = 8
	if len(values) >= near && values[near-1] >= value {
		// The usual answer is small but unpredictable, so it is counted, not sought.
		for _, other := range values[:near-1] {
			if other < value {
				n++
			}
		}
		return n
	}
	end := near
	for end < len(values) && values[end] < value {
		end *= 2
	}
	n, _ = slices.BinarySearch(values[:min(end, len(values))], value)
	return n
}
