package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// quicksort sorts words, which lie within lo and hi, in place.
//
// It defeats patterns as pdqsort does. Pivots are drawn at random, a pivot
// equal to the lower bound splits off all its copies, and when the passes run
// out the standard library finishes in O(n log n).
func (s *Sorter[W]) quicksort(words []W, lo, hi W, passes int) {
	for len(words) > s.networkKeys {
		if lo == hi {
			return
		}
		if passes <= 0 {
			slices.Sort(words)
			return
		}
		passes--

		pivot, repeated := s.ninther(words)
		if repeated {
			if lo, hi = s.Stages.Bounds(words); lo == hi {
				return
			}
		}
		if pivot == lo {
			pivot++
		}
		left := s.Stages.PartitionAnyhow(words, pivot, order.Code[W]{}, &s.partition)
		s.quicksort(words[:left], lo, pivot-1, passes)
		words, lo = words[left:], pivot
	}
	if lo != hi {
		s.Stages.SortSmall(words, words)
	}
}

// ninther returns the median of three medians of three of at least nine words,
// and whether it ties with the least of them: a sign of few distinct values.
func (s *Sorter[W]) ninther(words []W) (pivot W, repeated bool) {
	step := len(words) / 9
	w := words[s.sampler.Below(step):]
	a := median(w[0], w[3*step], w[6*step])
	b := median(w[step], w[4*step], w[7*step])
	c := median(w[2*step], w[5*step], w[8*step])
	pivot = median(a, b, c)
	return pivot, pivot == min(a, b, c)
}

func median[W order.Word](a, b, c W) W { return max(min(a, b), min(max(a, b), c)) }
