package rows

import (
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A job is what the threads of one sort share.
type job[W order.Word] struct {
	*Method[W]
	keys  []W
	ties  order.Ties[W]
	table *table[W]
}

// A sorter is the state of one thread.
type sorter[W order.Word] struct {
	job[W]
	threads  int
	sampler  sample.Sampler[W]
	digit    stage.Digit[W] // of the pass in hand; on the stack it would escape
	frame    scratch.Frame
	chunk    []W // room for the words of some keys
	ownTable table[W]
}

func (m *Method[W]) newSorter(keys []W, code order.Code[W], threads int) *sorter[W] {
	s := m.sorters.Get()
	s.start(job[W]{Method: m, keys: keys, ties: code.Ties(), table: &s.ownTable}, threads)
	return s
}

// helper returns a sorter for another thread of s's job.
func (s *sorter[W]) helper() *sorter[W] {
	h := s.sorters.Get()
	h.start(s.job, 1)
	return h
}

func (s *sorter[W]) start(j job[W], threads int) {
	s.job, s.threads = j, threads
	s.chunk = scratch.Numbers[W](&s.frame, min(len(j.keys), stage.ChunkWords))
}

func (s *sorter[W]) release() {
	pool := s.sorters
	s.ownTable.release()
	s.frame.Reset()
	s.job, s.chunk = job[W]{}, nil
	pool.Put(s)
}

// wordOf returns a word that compares and ties as key does.
func (s *sorter[W]) wordOf(key W) W { return s.ties.Tie(s.ties.Encode(key)) }

// wordsOf is wordOf for up to stage.ChunkWords keys. The result is valid until the
// next call, and may be keys itself.
func (s *sorter[W]) wordsOf(keys []W) []W {
	if s.ties.IsIdentity() {
		return keys
	}
	words := s.chunk[:len(keys)]
	s.stages.Encode(words, keys, s.ties.Code)
	s.stages.Tie(words, &s.ties)
	return words
}

// bounds returns the least and the greatest word of keys. It may stop as soon as they
// are more than widest apart.
func (s *sorter[W]) bounds(keys []W, widest W) (lo, hi W) {
	lo = ^W(0)
	for chunk := range slices.Chunk(keys, stage.ChunkWords) {
		chunkLo, chunkHi := s.stages.Bounds(chunk, s.ties.Code)
		if lo, hi = min(lo, s.ties.Tie(chunkLo)), max(hi, s.ties.Tie(chunkHi)); hi-lo > widest {
			break
		}
	}
	return lo, hi
}

// isSorted reports whether keys are in the order of code.
func (m *Method[W]) isSorted(keys []W, code order.Code[W]) bool {
	if n := len(keys); n < 2 || keys[0] == keys[n-1] {
		return m.stages.AllEqual(keys)
	}
	return m.stages.SortedPrefix(keys, code) == len(keys)
}

// maxPasses bounds the sifts and splits that badly skewed keys can draw.
const maxPasses = 4

// sortAll sorts keys that are not yet in order.
func (s *sorter[W]) sortAll() {
	if s.isSorted(s.keys, s.ties.Reversed()) {
		s.table.positions.number()
		s.reverse()
		return
	}
	if !s.tryPresorted() {
		s.sort(piece{to: len(s.keys), passes: maxPasses})
	}
}

// A piece is a range of the rows that remains to be sorted.
type piece struct {
	from, to int
	passes   int  // how many more it may take before it is packed
	stashed  bool // whether the spares hold a copy of it
}

// sortPart sorts what a pass over the whole table, or over a piece, has left.
func (s *sorter[W]) sortPart(p piece) {
	switch {
	case !s.table.movesKeys():
		s.sortPositions(s.table.positions[p.from:p.to])
	case !s.isSorted(s.keys[p.from:p.to], s.ties.Code):
		s.sort(p)
	}
}

// sort picks the next pass over p from a sample of it.
func (s *sorter[W]) sort(p piece) {
	keys := s.keys[p.from:p.to]
	if !sample.Pays(keys, min(s.Get(recipe.SampleMinKeys), fewKeys+1)) {
		s.sortByPacking(p, nil)
		return
	}
	s.sampler.Seed(rand.Uint64())
	drawn := s.sampler.DrawForTally(s.stages, keys, s.ties.Code, s.labelledValues(len(keys)))
	s.stages.Tie(drawn, &s.ties)
	if p.passes > 0 && s.tryPass(p, drawn) {
		return
	}
	s.sortByPacking(p, drawn)
}

// tryPass makes the first pass that suits p, if any does. Each try either sorts p, or
// declines and leaves it as it was.
func (s *sorter[W]) tryPass(p piece, drawn sample.Sample[W]) bool {
	if drawn.Dominated() {
		s.sortAround(p, drawn.Median())
		return true
	}
	return s.tryTwoValues(p, drawn) || s.tryCounting(p, drawn) || s.tryLabels(p, drawn) || s.trySplitting(p, drawn)
}
