package race

import "slices"

// turns returns the order in which n contestants run in a round.
//
// If the order only rotated, each would always follow the same other, and the
// same kernel would always pay for waking the vector units after scalar code.
// So the orders are the rows of a balanced Latin square (a Williams design):
// in any 2n rounds in a row, each contestant takes each turn twice, and follows
// each of the others twice.
func turns(n, round int) []int {
	order := make([]int, n)
	for turn := range order {
		// The offsets go 0, 1, n-1, 2, n-2 and so on.
		offset := (turn + 1) / 2
		if turn%2 == 0 {
			offset = n - offset
		}
		order[turn] = (round + offset) % n
	}
	// A square of odd order is balanced only together with its mirror image.
	if n%2 == 1 && round%2 == 1 {
		slices.Reverse(order)
	}
	return order
}
