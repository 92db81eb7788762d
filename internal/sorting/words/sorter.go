package words

import (
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/machine/raw"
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
	frame scratch.Frame
	team  []*Sorter[W] // this sorter and its helpers; empty on one thread
}

// NewSorter returns a sorter for up to n keys at a time. It must be released.
func (m *Method[W]) NewSorter(n int, limits Limits) *Sorter[W] {
	threads := team.Size(limits.Threads, n, m.Get(recipe.ParallelMinKeys))
	s := m.sorters.Get()
	s.Method = m
	s.sampler.Seed(rand.Uint64())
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

// SortDistinct sorts words of which no two are equal.
func (s *Sorter[W]) SortDistinct(words []W) {
	var identity order.Code[W]
	if len(words) <= s.networkKeys {
		s.Stages.SortSmall(words, words)
		return
	}
	if !s.tryPresorted(words, identity) {
		s.lead(s.team, newPiece(words, identity))
	}
}

// sortKeys sorts keys into the order of code.
func (s *Sorter[W]) sortKeys(keys []W, code order.Code[W]) {
	if s.tryPresorted(keys, code) {
		return
	}
	p := newPiece(keys, code)
	// For narrow words, which have no vector stages, nothing beats counting.
	if raw.Size[W]() < 4 && s.tryCounting(&p) {
		return
	}
	s.sort(p)
}

// sort picks the next pass over p from a sample of it. Each try either sorts p, or
// declines and leaves it a valid piece.
func (s *Sorter[W]) sort(p piece[W]) {
	n := len(p.words)
	if p.lo == p.hi || n == 0 {
		s.Stages.Decode(p.words, p.applied)
		return
	}
	if n < s.Get(recipe.SampleMinKeys) || n <= s.networkKeys || p.passes <= 0 {
		s.encode(&p)
		s.quicksort(p.words, p.lo, p.hi, p.passes)
		s.Stages.Decode(p.words, p.applied)
		return
	}

	drawn := s.sampler.Draw(s.Stages, p.words, p.pending)
	if drawn.Dominated() {
		s.sortAround(&p, drawn)
		return
	}
	if s.tryRepeats(&p, drawn) {
		return
	}
	if s.Kernel.Radix && s.tryRadix(&p, drawn) {
		return
	}
	pivot := drawn.Pivot()
	left := s.Stages.Partition(p.words, pivot, p.pending, &s.partition)
	s.sortBoth(p.part(0, left, p.lo, pivot-1), p.part(left, n, pivot, p.hi))
}

// tryRadix makes the radix pass that suits the size of p, if the sample says that it pays.
func (s *Sorter[W]) tryRadix(p *piece[W], drawn sample.Sample[W]) bool {
	n, alone := len(p.words), len(s.team) == 0
	switch {
	case n < s.RadixMinKeys():
		return false
	case alone && s.columns && n <= s.Get(recipe.ColumnMaxKeys):
		return s.tryColumns(p, drawn)
	case alone && !s.columns && n <= s.Get(recipe.SpreadMaxKeys):
		return s.tryBuckets(p, drawn)
	default:
		return n >= s.Get(recipe.DistributeMinKeys) && s.tryDistributing(p, drawn)
	}
}

// bendDigit makes s.digit follow the quantiles of p.
func (s *Sorter[W]) bendDigit(p *piece[W], buckets int) {
	s.sampler.FollowQuantiles(&s.digit, min(buckets, stage.MaxBuckets), s.Stages, p.words, p.pending, &s.frame)
}
