package sample

import (
	"math"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Sample is a few words of a piece, sorted.
type Sample[W order.Word] []W

// Least returns the first word.
func (s Sample[W]) Least() W { return s[0] }

// Median returns the middle word.
func (s Sample[W]) Median() W { return s[len(s)/2] }

// Greatest returns the last word.
func (s Sample[W]) Greatest() W { return s[len(s)-1] }

// Pivot returns the word that cuts s most nearly in half with the lesser words on
// one side. It is above the least word, and s must hold two values.
func (s Sample[W]) Pivot() W {
	down, up := len(s)/2, len(s)/2
	for {
		if s[down-1] != s[down] {
			return s[down]
		}
		if s[up-1] != s[up] {
			return s[up]
		}
		down, up = max(down-1, 1), min(up+1, len(s)-1)
	}
}

// Dominated reports whether one value makes up more than three quarters of s.
func (s Sample[W]) Dominated() bool {
	quarter := len(s) / 4
	if s[quarter] != s[3*quarter] {
		return false
	}
	for i, word := range s[:quarter] {
		if word == s[i+3*quarter] {
			return true
		}
	}
	return false
}

// Distinct returns the number of values in s.
func (s Sample[W]) Distinct() int {
	n := 1
	for i := 1; i < len(s); i++ {
		n += below(s[i-1], s[i])
	}
	return n
}

// Values estimates the number of distinct values in the piece from the repeats in
// s, as in the birthday problem. It is no use beyond half the square of len(s).
func (s Sample[W]) Values() int {
	distinct := s.Distinct()
	if repeats := len(s) - distinct; repeats > 1 {
		return max(distinct*len(s)/(2*repeats), distinct)
	}
	return math.MaxInt
}

// Widened returns the range of s, with a margin on both sides of one part in so
// many of its width, but within lo and hi.
func (s Sample[W]) Widened(parts int, lo, hi W) (from, to W) {
	margin := W(uint64(s.Greatest()-s.Least()) / uint64(parts))
	return s.Least() - min(margin, s.Least()-lo), s.Greatest() + min(margin, hi-s.Greatest())
}

// Range returns lo and hi where they are about as near to s as its words are to each
// other, and otherwise the ends of s.
func (s Sample[W]) Range(lo, hi W) (from, to W) {
	const gaps = 4 // a bound is further from an even sample one time in fifty
	if from, to = s.Widened(len(s)/gaps, lo, hi); from != lo {
		from = s.Least()
	}
	if to != hi {
		to = s.Greatest()
	}
	return from, to
}
