package texts

import (
	"math/rand/v2"
	"slices"
)

// NearlyInOrder returns n numbers below a limit that ascend or descend, but for a few that
// have been swapped, moved or changed, alone or side by side.
func NearlyInOrder(n, limit int, r *rand.Rand) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = r.IntN(limit)
	}
	if slices.Sort(numbers); r.IntN(2) == 0 {
		slices.Reverse(numbers)
	}
	for range r.IntN(5 + n/100) {
		i, j := r.IntN(n), r.IntN(n)
		switch block := numbers[i:min(i+1+r.IntN(4), n)]; r.IntN(4) {
		case 0:
			numbers[i], numbers[j] = numbers[j], numbers[i]
		case 1:
			moved := numbers[i]
			numbers = slices.Insert(slices.Delete(numbers, i, i+1), j, moved)
		case 2:
			copy(block, numbers[j:])
		default:
			slices.Reverse(block)
		}
	}
	return numbers
}
