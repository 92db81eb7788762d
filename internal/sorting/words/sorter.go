package words

import (
	"math/rand/v2"
	"slices"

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
	prefixPause int             // how many more pieces are not to be sorted by their prefixes
	as32        *Sorter[uint32] // once a piece has been narrowed
	frame       *scratch.Frame
	team        []*Sorter[W] // this sorter and its helpers; empty on one thread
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

// sortKeys sorts keys into the order of code. The first few may be known to be a run.
func (s *Sorter[W]) sortKeys(keys []W, firstRun int, code order.Code[W]) {
	if !s.tryPresorted(keys, firstRun, code) {
		s.lead(s.team, newPiece(keys, code))
	}
}

// sortApart sorts words within some bounds on one thread, as a step of another pass.
func (s *Sorter[W]) sortApart(words []W, b bounds[W]) {
	p := newPiece(words, order.Code[W]{})
	p.bounds, p.lumpyKeys = b, len(words)
	s.lead(nil, p)
}

// sort sorts p into its home. It is a quicksort, unless a sample shows that another pass would do
// better. Samples are drawn at random, and when the passes run out the standard library finishes
// in O(n log n).
func (s *Sorter[W]) sort(p piece[W]) {
	switch {
	case s.tryFinishing(&p):
	case p.passes <= 0:
		home := p.home()
		s.Stages.Encode(home, p.words, p.pending)
		slices.Sort(home)
		s.Stages.Decode(home, p.code())
	case !s.samplePays(&p):
		s.sortByNinther(&p)
	default:
		// Each try either sorts p, or declines and leaves it a valid piece.
		drawn := s.draw(&p)
		if !s.tryRepeats(&p, drawn) && !s.tryNarrowing(&p, drawn) && !s.tryRadix(&p, drawn) && !s.tryPrefixes(&p, drawn) {
			s.sortByPivot(&p, drawn.Pivot())
		}
	}
}

// samplePays reports whether p is worth a sample. Without vectors, one costs as much as a partition
// of some hundred words, which seldom pays a second time within a short piece.
func (s *Sorter[W]) samplePays(p *piece[W]) bool {
	const resampledKeys = 2 << 10
	if isPartOfASampledPiece := p.spare != nil; isPartOfASampledPiece && s.Stages.Lanes() == 1 && len(p.words) < resampledKeys {
		return false
	}
	return sample.Pays(p.words, s.Get(recipe.SampleMinKeys))
}

// draw returns a sample of p. Only a radix pass or a tally needs a large one.
func (s *Sorter[W]) draw(p *piece[W]) sample.Sample[W] {
	if len(p.words) < s.RadixMinKeys() {
		return s.sampler.DrawFew(s.Stages, p.words, p.pending)
	}
	return s.sampler.DrawForTally(s.Stages, p.words, p.pending, s.talliedValues(p))
}
