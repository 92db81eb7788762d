package sample

import (
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The probes here tell, from a handful of keys, whether a search for order that is
// already there may pay. They branch on no single key, since on random input each
// comparison is a coin toss.

// InRuns reports whether at least 16 keys seem to ascend or descend for long
// stretches. Random keys do so one time in 500.
func InRuns[W order.Word](keys []W, code order.Code[W]) bool {
	const places = 4
	mixed, step := 0, len(keys)/places
	for place := range places {
		window := keys[place*step+step/2-2:][:4]
		a, b, c, d := code.Encode(window[0]), code.Encode(window[1]), code.Encode(window[2]), code.Encode(window[3])
		ascends := below(a, b) | below(b, c) | below(c, d)
		descends := below(b, a) | below(c, b) | below(d, c)
		mixed += ascends & descends
	}
	return mixed <= 1
}

// Ascending reports whether at least 16 keys seem to be in order but for a few, and
// not mostly equal.
func Ascending[W order.Word](keys []W, code order.Code[W]) bool {
	const places, tolerated = 16, 2
	ascents, descents, step := 0, 0, len(keys)/places
	for i := step / 2; i+step < places*step; i += step {
		a, b := code.Encode(keys[i]), code.Encode(keys[i+step])
		ascents, descents = ascents+below(a, b), descents+below(b, a)
	}
	return descents <= tolerated && ascents > 2*tolerated
}
