package order

// An Arc is the bit patterns from one to another, which may wrap round through 0.
type Arc[W Word] struct{ From, To W }

// BitsUpTo returns two arcs, often the same one, that hold the keys whose words are at
// most bound, or at least bound if reverse. They may hold NaNs and -Inf too. A scan can so
// test keys without encoding them. The order of t must ascend.
func (t *Ties[W]) BitsUpTo(bound W, reverse bool) (first, second Arc[W]) {
	if !t.IsFloat() {
		first = Arc[W]{t.Decode(0), t.Decode(bound)}
		if reverse {
			first = Arc[W]{t.Decode(bound), t.Decode(^W(0))}
		}
		return first, first
	}

	// By their bits, floats run from +0 to +Inf and NaNs, and then likewise from -0.
	inf, negativeZero := t.Decode(t.Max), signBit[W]()
	isNaN, zero := bound == t.Min, t.Zero+1
	edge := t.Decode(max(bound, t.Min+1))
	switch {
	case reverse && isNaN:
		first = Arc[W]{0, ^W(0)}
	case reverse && bound > zero:
		first = Arc[W]{edge, inf}
	case reverse:
		first = Arc[W]{0, edge | negativeZero}
	case bound >= zero:
		first = Arc[W]{inf + 1, edge}
	default:
		return Arc[W]{edge, ^W(0)}, Arc[W]{inf + 1, negativeZero - 1}
	}
	return first, first
}
