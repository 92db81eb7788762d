package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

func (s *Sorter[W]) finishByQuicksort(p *piece[W]) {
	s.encode(p)
	s.quicksort(p.words, p.lo, p.hi, p.passes)
	s.Stages.Decode(p.words, p.applied)
}

// quicksort sorts words, which lie within lo and hi.
//
// It defeats patterns as pdqsort does. Pivots are drawn at random, a pivot equal to the
// lower bound splits off all its copies, and when the passes run out the standard
// library finishes in O(n log n).
func (s *Sorter[W]) quicksort(words []W, lo, hi W, passes int) {
	defer s.frame.Rewind(s.frame.Mark())
	var spare []W
	if n := min(len(words), s.Get(recipe.CopyMaxKeys)); n > s.networkKeys && s.frame.Reserve(scratch.Size[W](n)) {
		spare = scratch.Numbers[W](&s.frame, n)
	}
	s.quicksortInto(words, words, spare, lo, hi, passes)
}

// quicksortInto sorts words into home. Once the spare is long enough, each partition
// copies from one to the other, which is faster than working in place. So words is
// either home itself, or else the spare is.
func (s *Sorter[W]) quicksortInto(home, words, spare []W, lo, hi W, passes int) {
	n := len(words)
	if n <= s.networkKeys {
		s.Stages.SortSmall(home, words)
		return
	}
	if passes <= 0 {
		slices.Sort(home[:copy(home, words)])
		return
	}
	pivot, repeated := s.ninther(words)
	if repeated && lo != hi {
		lo, hi = s.Stages.Bounds(words)
	}
	if lo == hi {
		s.Stages.Fill(home, lo)
		return
	}
	if pivot == lo {
		pivot++
	}

	if n > len(spare) {
		left := s.Stages.Partition(words, pivot, order.Code[W]{}, &s.partition)
		s.quicksortInto(home[:left], words[:left], spare, lo, pivot-1, passes-1)
		s.quicksortInto(home[left:], words[left:], spare, pivot, hi, passes-1)
		return
	}
	left := s.Stages.PartitionInto(spare, words, pivot)
	s.quicksortInto(home[:left], spare[:left], words[:left], lo, pivot-1, passes-1)
	s.quicksortInto(home[left:], spare[left:n], words[left:], pivot, hi, passes-1)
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
