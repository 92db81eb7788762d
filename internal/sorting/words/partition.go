package words

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// sortByPivot partitions p, and sorts both sides. The pivot is above its lower bound.
func (s *Sorter[W]) sortByPivot(p *piece[W], pivot W) {
	n, mark := len(p.words), s.frame.Mark()
	if p.spare == nil && n <= s.Get(recipe.CopyMaxKeys) && len(s.team) == 0 && s.frame.Reserve(scratch.Size[W](n)) {
		p.spare = scratch.Numbers[W](s.frame, n)
	}
	var left int
	if p.spare == nil {
		left = s.Stages.Partition(p.words, pivot, p.pending, &s.partition)
	} else {
		s.encode(p)
		left = s.Stages.PartitionInto(p.spare, p.words, pivot)
		p.markMoved()
	}
	below, above := p.cut(pivot)
	s.sortBoth(p.part(0, left, below), p.part(left, n, above))
	s.frame.Rewind(mark)
}

// sortByNinther partitions a piece that is too short to repay a sample. As in pdqsort, a pivot that
// equals the lower bound splits off all its copies.
func (s *Sorter[W]) sortByNinther(p *piece[W]) {
	s.encode(p)
	pivot, repeated := s.ninther(p.words)
	if repeated {
		p.tighten(s.Stages, p.words, p.pending)
	}
	switch {
	case p.lo == p.hi:
		s.fill(p)
	case pivot == p.lo:
		s.sortByPivot(p, pivot+1)
	default:
		s.sortByPivot(p, pivot)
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
