package words

import (
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// A Sorter is the state of one thread of a sort.
type Sorter[W order.Word] struct {
	partition stage.PartitionState // first, so that it starts on a cache line
	sampler   sample.Sampler[W]
	digit     stage.Digit[W] // of the pass in hand; on the stack it would escape

	*Method[W]
	as32  *Sorter[uint32] // once a piece has been narrowed
	frame *scratch.Frame
	team  []*Sorter[W] // this sorter and its helpers; empty on one thread
}

// NewSorter returns a sorter for up to n keys at a time. It must be released.
func (m *Method[W]) NewSorter(n int, limits Limits) *Sorter[W] {
	threads := team.Size(limits.Threads, n, m.Get(recipe.ParallelMinKeys))
	s := m.sorters.Get()
	if s.frame == nil {
		s.start(new(scratch.Frame))
	}
	s.Method = m
	if threads == 1 {
		s.frame.Limit(limits.MaxScratch)
		return s
	}
	each := Limits{Threads: 1, MaxScratch: limits.MaxScratch / threads}
	s.frame.Limit(each.MaxScratch)
	s.team = append(s.team, s)
	for range threads - 1 {
		s.team = append(s.team, m.NewSorter(n, each))
	}
	return s
}

// start prepares a new sorter. Its random seed serves all the sorts that it is pooled for.
func (s *Sorter[W]) start(frame *scratch.Frame) {
	s.frame = frame
	s.sampler.Seed(rand.Uint64())
}

// Release ends the use of s.
func (s *Sorter[W]) Release() {
	for i := 1; i < len(s.team); i++ {
		s.team[i].Release()
	}
	clear(s.team)
	s.team = s.team[:0]
	s.frame.Reset()
	s.sorters.Put(s)
}

// SortWords sorts words into ascending order.
func (s *Sorter[W]) SortWords(words []W) {
	if len(words) <= s.networkKeys {
		s.Stages.SortSmall(words, words, order.Code[W]{})
		return
	}
	s.sortKeys(words, order.Code[W]{})
}

// sortKeys sorts keys into the order of code.
func (s *Sorter[W]) sortKeys(keys []W, code order.Code[W]) {
	if !s.tryPresorted(keys, code) {
		s.lead(s.team, newPiece(keys, code))
	}
}

// sort picks the next pass over p from a sample of it. Each try either sorts p, or
// declines and leaves it a valid piece.
func (s *Sorter[W]) sort(p piece[W]) {
	n := len(p.words)
	if p.lo == p.hi || n == 0 {
		s.Stages.Decode(p.words, p.applied)
		return
	}
	if n <= s.networkKeys || p.passes <= 0 || n < s.Get(recipe.SampleMinKeys) {
		s.finishByQuicksort(&p)
		return
	}

	drawn := s.sampler.DrawForTally(s.Stages, p.words, p.pending, s.talliedValues(&p))
	if drawn.Dominated() {
		s.sortAround(&p, drawn)
		return
	}
	if s.tryRepeats(&p, drawn) {
		return
	}
	if s.tryNarrowing(&p, drawn) {
		return
	}
	if s.Kernel.Radix && s.tryRadix(&p, drawn) {
		return
	}
	if n <= s.Get(recipe.CopyMaxKeys) && len(s.team) == 0 {
		s.finishByQuicksort(&p) // its parts would not repay samples of their own
		return
	}
	pivot := drawn.Pivot()
	left := s.Stages.Partition(p.words, pivot, p.pending, &s.partition)
	below, above := p.cut(pivot)
	s.sortBoth(p.part(0, left, below), p.part(left, n, above))
}
