package sortkernels

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/raw"
	"github.com/lanesort/lanesort/internal/scratch"
	"github.com/lanesort/lanesort/internal/tuning"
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
	maxScratch  int

	arena scratch.Arena
	edges []int        // a stack of the buckets that distributions left to sort
	team  []*sorter[W] // this sorter and its helpers; empty on one thread
}

// sorter returns a sorter for n keys, which must be released.
func (k *kit[W]) sorter(r *rule, maxScratch, threads, n int) *sorter[W] {
	s := k.sorters.Get()
	s.kit, s.leaves, s.params, s.radix = k, k.leaves, &r.Params, r.Kernel.Radix
	s.networkKeys, s.maxScratch = r.networkKeys(k.leaves.MaxSmall()), maxScratch
	if threads > 1 {
		s.recruit(r, teamSize(r, threads, n))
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
type piece[W order.Word] struct {
	words  []W
	lo, hi W             // no word lies outside these
	tight  bool          // whether lo and hi are among the words
	passes int           // how many more it may take before the fallback
	code   order.Code[W] // turns the sorted words back into keys
}

func newPiece[W order.Word](words []W) piece[W] {
	return piece[W]{words: words, hi: ^W(0), passes: 2 * bits.Len(uint(len(words)))}
}

// part returns what a pass over p left in words[from:to].
func (p *piece[W]) part(from, to int, lo, hi W) piece[W] {
	return piece[W]{words: p.words[from:to], lo: lo, hi: hi, passes: p.passes - 1, code: p.code}
}

func (s *sorter[W]) tighten(p *piece[W]) {
	if !p.tight {
		p.lo, p.hi = s.leaves.Bounds(p.words)
		p.tight = true
	}
}

// sortKeys sorts keys into the order of code.
func (s *sorter[W]) sortKeys(keys []W, code order.Code[W]) {
	if s.sortPresorted(keys, code) {
		return
	}
	p := newPiece(keys)
	if !code.IsIdentity() {
		p.lo, p.hi = s.encode(keys, code)
		p.tight, p.code = true, code
	}
	s.sort(p)
}

// decodeBytes is the size at which a piece is decoded, while it is in cache.
const decodeBytes = 256 << 10

// sort picks the next pass over p from a sample of it.
func (s *sorter[W]) sort(p piece[W]) {
	n := len(p.words)
	switch {
	case p.lo == p.hi:
		s.leaves.Decode(p.words, p.code)
		return
	case n < s.params.SampleMinKeys || n <= s.networkKeys || p.passes <= 0:
		s.quicksort(p.words, p.lo, p.hi, p.passes)
		s.leaves.Decode(p.words, p.code)
		return
	case !p.code.IsIdentity() && n*raw.Size[W]() <= decodeBytes:
		code := p.code
		p.code = order.Code[W]{}
		s.sort(p)
		s.leaves.Decode(p.words, code)
		return
	}

	sample := s.sampler.draw(s.leaves, p.words)
	switch {
	case s.sortDominated(&p, sample):
	case s.sortByCounting(&p, sample):
	case s.radix && s.sortByRadix(&p, sample):
	default:
		pivot := sample.pivot()
		left := s.leaves.Partition(p.words, pivot, order.Code[W]{}, &s.partition)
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
