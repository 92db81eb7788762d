package sample

import (
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// Fit makes a digit of equal buckets from lo to hi, and reports whether s may well have
// been drawn evenly from them. If the words stand for floats under the given code, the
// buckets are equal in value where that suits s better.
func (s Sample[W]) Fit(digit *stage.Digit[W], lo, hi W, buckets int, code order.Code[W]) (even bool) {
	// This is the test of Kolmogorov and Smirnov, which one even sample in fifteen fails.
	const critical = 1.3
	limit := critical * critical * float32(len(s))

	digit.Reset(lo, hi, buckets)
	misfit := s.misfit(digit)
	if misfit > limit && code.IsFloat() && digit.ResetByValue(lo, hi, buckets, code) {
		if byValue := s.misfit(digit); byValue < misfit {
			return byValue <= limit
		}
		digit.Reset(lo, hi, buckets)
	}
	return misfit <= limit
}

// misfit returns the square of how many places a word of s is at most from where an even
// sample would have it.
func (s Sample[W]) misfit(digit *stage.Digit[W]) (worst float32) {
	const probes = 8 // show nearly as much as all the words
	density, step := float32(len(s))/float32(digit.Cells()), len(s)/probes
	for i := step / 2; i < len(s); i += step {
		if gap := float32(digit.Cell(s[i]))*density - float32(i); gap*gap > worst {
			worst = gap * gap
		}
	}
	return worst
}
