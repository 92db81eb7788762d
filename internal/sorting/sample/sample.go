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

// Span returns the distance from the first word to the last.
func (s Sample[W]) Span() W { return s.Greatest() - s.Least() }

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

// Heavy returns a word that makes up more than a quarter of s, if there is one.
func (s Sample[W]) Heavy() (word W, ok bool) {
	quarter := len(s) / 4
	for i, later := range s[quarter:] {
		if s[i] == later {
			return later, true
		}
	}
	return 0, false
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

// Values estimates the number of distinct values in the piece from those that s holds
// once and twice, after Chao. It is no use beyond half the square of len(s).
func (s Sample[W]) Values() int {
	distinct := s.Distinct()
	if len(s)-distinct <= 1 {
		return math.MaxInt
	}
	var once, twice, copies int
	for i, word := range s {
		copies++
		isLast := 1
		if i+1 < len(s) {
			isLast = below(word, s[i+1])
		}
		once += isLast & same(uint32(copies), 1)
		twice += isLast & same(uint32(copies), 2)
		copies &= isLast - 1
	}
	return distinct + once*(once-1)/(2*(twice+1))
}

// Sparse reports whether most of the n keys that s was drawn from seem to differ from
// their neighbours above some low bits, or not at all. It is true of an empty sample.
func (s Sample[W]) Sparse(n, lowBits int) bool {
	const (
		valuesPerKey = 2 // with fewer to choose from, many keys share one
		denseDivisor = 8 // one gap in so many may be dense
	)
	dense := 0
	for i := 1; i < len(s); i++ {
		// Each gap holds n/len(s) keys.
		gap := s[i] - s[i-1]
		dense += below(0, gap) & below(uint64(gap>>lowBits), uint64(valuesPerKey*n/len(s)))
	}
	return dense <= len(s)/denseDivisor
}

// Cluster returns the side of the widest gap in s that has more values.
func (s Sample[W]) Cluster() Sample[W] {
	cut := 1
	for i := 2; i < len(s); i++ {
		if s[i]-s[i-1] > s[cut]-s[cut-1] {
			cut = i
		}
	}
	if s[:cut].Distinct() > s[cut:].Distinct() {
		return s[:cut]
	}
	return s[cut:]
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
