package sample

import "github.com/lanesort/lanesort/internal/sorting/order"

// Probes evenly spaced keys stand in for a sample where that would not pay. The functions
// here need at least so many.
const Probes = 5

func probe[W order.Word](keys []W) (a, b, c, d, e W) {
	step := uint(len(keys)-1) / (Probes - 1)
	return keys[0], keys[step], keys[2*step], keys[3*step], keys[4*step]
}

// Repeats reports whether three of the probes are the same.
func Repeats[W order.Word](keys []W) bool {
	a, b, c, d, e := probe(keys)
	pairs := same(a, b) + same(a, c) + same(a, d) + same(a, e) + same(b, c) +
		same(b, d) + same(b, e) + same(c, d) + same(c, e) + same(d, e)
	return pairs >= 3
}

// Common returns the key that Repeats has found.
func Common[W order.Word](keys []W) W {
	// Three that are the same agree in every bit, and so outvote the other two.
	a, b, c, d, e := probe(keys)
	return a&b&(c|d|e) | (a|b)&(c&d|c&e|d&e) | c&d&e
}
