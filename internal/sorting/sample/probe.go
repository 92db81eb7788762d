package sample

import "github.com/lanesort/lanesort/internal/sorting/order"

// ProbeSize is the number of words in a Probe.
const ProbeSize = 5

// A Probe is what the words of some evenly spaced keys show. It stands in for a sample where that
// would not pay.
type Probe[W order.Word] struct {
	Span           W // from the least word to the greatest; that of all the keys is no less
	Median         W
	Repeats        bool // whether most of the words are the median
	MayBeMonotonic bool // whether they are in order, or in reverse order
}

// ProbeOf returns the probe of at least ProbeSize keys. It branches on none of them.
func ProbeOf[W order.Word](keys []W, code order.Code[W]) Probe[W] {
	step := uint(len(keys)-1) / (ProbeSize - 1)
	a, b, c, d, e := keys[0], keys[step], keys[2*step], keys[3*step], keys[4*step]
	if code.IsFloat() {
		a, b, c, d, e = code.Encode(a), code.Encode(b), code.Encode(c), code.Encode(d), code.Encode(e)
	} else {
		a, b, c, d, e = a^code.Flip+code.Offset, b^code.Flip+code.Offset, c^code.Flip+code.Offset, d^code.Flip+code.Offset, e^code.Flip+code.Offset
	}
	ascents := below(a, b) + below(b, c) + below(c, d) + below(d, e)
	descents := below(b, a) + below(c, b) + below(d, c) + below(e, d)

	// The least and the greatest of the first four cannot be the median.
	lesser, greater := max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
	median := max(min(lesser, greater), min(max(lesser, greater), e))
	copies := same(a, median) + same(b, median) + same(c, median) + same(d, median) + same(e, median)
	return Probe[W]{max(a, b, c, d, e) - min(a, b, c, d, e), median, copies > ProbeSize/2, min(ascents, descents) == 0}
}
