package sortkernels

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
)

// A sorter is the state of one thread of a keys-only sort.
//
// It works on words: keys encoded so that they compare as unsigned numbers.
// Every kernel runs this driver. They differ in their leaves, and in whether
// they make radix passes.
type sorter[W order.Word] struct {
	partition leaf.PartitionState // first, so that it starts on a cache line
	sampler   sampler[W]

	kit         *kit[W]
	leaves      *leaf.Set[W]
	params      *tuning.Params
	radix       bool
	networkKeys int

	arena scratch.Arena
	edges []int        // a stack of the buckets that distributions left to sort
	team  []*sorter[W] // this sorter and its helpers; empty on one thread
}

// sorter returns a sorter for n keys, which must be released.
func (k *kit[W]) sorter(r *rule, maxScratch, threads, n int) *sorter[W] {
	s := k.sorters.Get()
	s.kit, s.leaves, s.params, s.radix = k, k.leaves, &r.Params, r.Kernel.Radix
	s.networkKeys = r.networkKeys(k.leaves.MaxSmall())
	s.arena.Limit(maxScratch)
	s.sampler.restart()
	if threads > 1 {
		s.recruit(r, maxScratch, teamSize(r, threads, n))
	}
	return s
}

func (s *sorter[W]) release() {
	for i := 1; i < len(s.team); i++ {
		s.team[i].release()
	}
	clear(s.team)
	s.team = s.team[:0]
	s.kit.sorters.Put(s)
}

// A piece is words that remain to be sorted.
//
// Keys are encoded as late as they can be and decoded as early, so that both
// happen in cache. At most one of the two codes is not the identity.
type piece[W order.Word] struct {
	words   []W
	pending order.Code[W] // still to be applied, if words holds keys
	applied order.Code[W] // to be undone, once they are sorted
	lo, hi  W             // no encoded word lies outside these
	tight   bool          // whether lo and hi are among them
	passes  int           // how many more it may take before the fallback
}

func newPiece[W order.Word](keys []W, code order.Code[W]) piece[W] {
	return piece[W]{words: keys, pending: code, hi: ^W(0), passes: 2 * bits.Len(uint(len(keys)))}
}

// part returns what a pass over p left in words[from:to].
func (p *piece[W]) part(from, to int, lo, hi W) piece[W] {
	return piece[W]{words: p.words[from:to], pending: p.pending, applied: p.applied, lo: lo, hi: hi, passes: p.passes - 1}
}

// key returns the key that a word of p stands for.
func (p *piece[W]) key(word W) W { return p.pending.Decode(p.applied.Decode(word)) }

func (s *sorter[W]) encode(p *piece[W]) {
	if !p.pending.IsIdentity() {
		p.lo, p.hi = s.leaves.Encode(p.words, p.words, p.pending)
		p.pending, p.applied, p.tight = order.Code[W]{}, p.pending, true
	}
}

// tighten encodes p, and makes its bounds tight.
func (s *sorter[W]) tighten(p *piece[W]) {
	if s.encode(p); !p.tight {
		p.lo, p.hi = s.leaves.Bounds(p.words)
		p.tight = true
	}
}

// sortKeys sorts keys into the order of code.
func (s *sorter[W]) sortKeys(keys []W, code order.Code[W]) {
	if s.sortPresorted(keys, code) {
		return
	}
	// For narrow words, which have no vector leaves, nothing beats counting.
	p, narrow := newPiece(keys, code), raw.Size[W]() < 4
	if narrow && !s.count(&p) || !narrow && !s.sortByTally(keys, code) {
		s.sort(p)
	}
}

// sort picks the next pass over p from a sample of it.
func (s *sorter[W]) sort(p piece[W]) {
	n := len(p.words)
	switch {
	case p.lo == p.hi || n == 0:
		s.leaves.Decode(p.words, p.applied)
		return
	case n < s.params.SampleMinKeys || n <= s.networkKeys || p.passes <= 0:
		s.encode(&p)
		s.quicksort(p.words, p.lo, p.hi, p.passes)
		s.leaves.Decode(p.words, p.applied)
		return
	}

	sample := s.sampler.draw(s.leaves, p.words, p.pending)
	switch {
	case s.sortDominated(&p, sample):
	case s.sortByCounting(&p, sample):
	case s.radix && s.sortByRadix(&p, sample):
	default:
		pivot := sample.pivot()
		left := s.leaves.Partition(p.words, pivot, p.pending, &s.partition)
		s.sortBoth(p.part(0, left, p.lo, pivot-1), p.part(left, n, pivot, p.hi))
	}
}

// sortByRadix sorts p with a radix pass if the sample says that one pays.
func (s *sorter[W]) sortByRadix(p *piece[W], sample sample[W]) bool {
	switch n := len(p.words); {
	case n < s.params.SpreadMinKeys:
		return false
	case n <= s.params.SpreadMaxKeys && len(s.team) == 0:
		return s.sortBySpreading(p, sample)
	default:
		return n >= s.params.DistributeMinKeys && s.sortByDistributing(p, sample)
	}
}
