package sample

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// ProbeSize is the number of words in a Probe.
const ProbeSize = 5

// A Probe is what the words of some evenly spaced keys show. It stands in for a sample where that
// would not pay.
type Probe[W order.Word] struct {
	Span           W    // from the least word to the greatest; that of all the keys is no less
	MayBeMonotonic bool // whether they are in order, or in reverse order
	HasTie         bool // whether one equals the next
}

// probed leaves out both ends, where keys that are nearly sorted most often have their strays.
func probed[W order.Word](keys []W) (a, b, c, d, e W) {
	step := uint(len(keys)) / ProbeSize
	keys = keys[step/2:]
	return keys[0], keys[step], keys[2*step], keys[3*step], keys[4*step]
}

// ProbeOf returns the probe of at least ProbeSize keys. It branches on none of them.
func ProbeOf[W order.Word](keys []W, code order.Code[W]) Probe[W] {
	a, b, c, d, e := probed(keys)
	if code.IsFloat() {
		a, b, c, d, e = code.Encode(a), code.Encode(b), code.Encode(c), code.Encode(d), code.Encode(e)
	} else {
		a, b, c, d, e = a^code.Flip, b^code.Flip, c^code.Flip, d^code.Flip, e^code.Flip
	}
	ascents := below(a, b) + below(b, c) + below(c, d) + below(d, e)
	descents := below(b, a) + below(c, b) + below(d, c) + below(e, d)
	return Probe[W]{
		Span:           max(a, b, c, d, e) - min(a, b, c, d, e),
		MayBeMonotonic: min(ascents, descents) == 0,
		HasTie:         ascents+descents < ProbeSize-1,
	}
}

// Common returns the key that most of a probe's are, if there is one.
func Common[W order.Word](keys []W) (key W, ok bool) {
	a, b, c, d, e := probed(keys)
	// It would be their median, which the least and the greatest of the first four cannot be.
	lesser, greater := max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
	median := max(min(lesser, greater), min(max(lesser, greater), e))
	copies := same(a, median) + same(b, median) + same(c, median) + same(d, median) + same(e, median)
	return median, copies > ProbeSize/2
}

func below[W order.Word](a, b W) int { return raw.OneIf[int](a < b) }
func same[W order.Word](a, b W) int  { return raw.OneIf[int](a == b) }
