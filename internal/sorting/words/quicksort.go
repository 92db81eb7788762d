package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// finishByQuicksort sorts p by partitions alone, until its parts can be finished.
func (s *Sorter[W]) finishByQuicksort(p *piece[W]) {
	if !s.tryFinishing(p.words, p.words, p.pending, &p.bounds) {
		s.encode(p)
		s.quicksort(p.words, p.bounds, p.passes)
	}
	s.Stages.Decode(p.words, p.applied)
}

// quicksort sorts words.
//
// It defeats patterns as pdqsort does. Pivots are drawn at random, a pivot equal to the
// lower bound splits off all its copies, and when the passes run out the standard
// library finishes in O(n log n).
func (s *Sorter[W]) quicksort(words []W, b bounds[W], passes int) {
	defer s.frame.Rewind(s.frame.Mark())
	var spare []W
	if n := min(len(words), s.Get(recipe.CopyMaxKeys)); n > s.networkKeys && s.frame.Reserve(scratch.Size[W](n)) {
		spare = scratch.Numbers[W](s.frame, n)
	}
	s.quicksortInto(words, words, spare, b, passes)
}

// quicksortInto sorts words into home. Once the spare is long enough, each partition
// copies from one to the other, which is faster than working in place. So words is
// either home itself, or else the spare is.
func (s *Sorter[W]) quicksortInto(home, words, spare []W, b bounds[W], passes int) {
	n := len(words)
	if s.tryFinishing(home, words, order.Code[W]{}, &b) {
		return
	}
	if passes <= 0 || n < sample.PivotSize {
		slices.Sort(home[:copy(home, words)])
		return
	}
	drawn := s.sampler.DrawForPivot(s.Stages, words)
	pivot := drawn.Median()
	if drawn.Least() == drawn.Greatest() {
		if b.tighten(s.Stages, words, order.Code[W]{}); b.lo == b.hi {
			s.Stages.Fill(home, b.lo)
			return
		}
		if pivot == b.lo {
			pivot++
		}
	} else {
		pivot = drawn.Pivot()
	}
	below, above := b.cut(pivot)

	if n > len(spare) {
		left := s.Stages.Partition(words, pivot, order.Code[W]{}, &s.partition)
		s.quicksortInto(home[:left], words[:left], spare, below, passes-1)
		s.quicksortInto(home[left:], words[left:], spare, above, passes-1)
		return
	}
	left := s.Stages.PartitionInto(spare, words, pivot)
	s.quicksortInto(home[:left], spare[:left], words[:left], below, passes-1)
	s.quicksortInto(home[left:], spare[left:n], words[left:], above, passes-1)
}
