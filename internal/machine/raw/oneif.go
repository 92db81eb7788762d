package raw

import "golang.org/x/exp/constraints"

// OneIf returns 1 if b is true, and otherwise 0. It compiles without a branch, so loops use it
// where a condition is as hard to predict as a coin toss.
func OneIf[N constraints.Integer](b bool) N {
	var n N
	if b {
		n = 1
	}
	return n
}
