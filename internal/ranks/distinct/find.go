package distinct

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// Find returns where in values each of sought first occurs, or -1. It is
// fastest if sought comes in long ascending runs.
func Find[T ID](f *scratch.Frame, values, sought []T) []int {
	found := scratch.Borrow[int](f, len(sought))
	if b, ok := newBitmap(f, values); ok {
		firsts := b.firsts(f, values)
		for i, value := range sought {
			if found[i] = -1; b.has(value) {
				found[i] = firsts[b.countLess(value)]
			}
		}
		return found
	}

	distinct, firsts := Firsts(f, values)
	at := 0 // each search starts where the last ended
	for i, value := range sought {
		if i > 0 && value < sought[i-1] {
			at = 0
		}
		at += countLess(distinct[at:], value)
		if found[i] = -1; at < len(distinct) && distinct[at] == value {
			found[i] = firsts[at]
		}
	}
	return found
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
