package sortkernels

import (
	"math"
	"sort"

	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/scratch"
)

// sortPresorted sorts keys that are in order, in reverse order, or in order
// but for a short tail. It reports whether they were.
func (s *sorter[W]) sortPresorted(keys []W, code order.Code[W]) bool {
	n := len(keys)
	sorted := s.leaves.SortedPrefix(keys, code)
	switch {
	case sorted == n:
		return true
	case keys[0] == keys[sorted-1] && s.leaves.SortedPrefix(keys, code.Reversed()) == n:
		s.leaves.Reverse(keys)
		return true
	case n-sorted <= n/s.params.TailDivisor && scratch.Size[W](n-sorted) <= s.maxScratch/2:
		s.sortKeys(keys[sorted:], code)
		if !s.arena.Reset(scratch.Size[W](n-sorted), s.maxScratch) {
			return false
		}
		tail := scratch.Take[W](&s.arena, n-sorted)
		leaf.Move(tail, keys[sorted:])
		// Only the keys above the tail's least have to move.
		settled := sort.Search(sorted, func(i int) bool { return code.Encode(keys[i]) > code.Encode(tail[0]) })
		leaf.Move(keys[settled+len(tail):], keys[settled:sorted])
		mergeWords(s.leaves, keys[settled:], keys[settled+len(tail):], tail, code)
		return true
	}
	return false
}

// sortDominated sorts a piece that is mostly one value, by sorting the rest.
func (s *sorter[W]) sortDominated(p *piece[W], sample sample[W]) bool {
	if !sample.dominated() {
		return false
	}
	value, n := sample.median(), len(p.words)
	rest := s.leaves.Remove(p.words, p.words, value)
	if rest == 0 && p.code.IsIdentity() {
		return true
	}
	less := s.leaves.Partition(p.words[:rest], value, order.Code[W]{}, &s.partition)
	greater := rest - less
	moved := min(greater, n-rest)
	leaf.Move(p.words[n-moved:], p.words[less:less+moved])
	s.leaves.Fill(p.words[less:n-greater], p.code.Decode(value))
	s.sortBoth(p.part(0, less, p.lo, value-1), p.part(n-greater, n, value+1, p.hi))
	return true
}

// fewValues is the most distinct values that vector partitions separate faster
// than a count does.
const fewValues = 4

// sortByCounting sorts a piece whose range is narrow.
func (s *sorter[W]) sortByCounting(p *piece[W], sample sample[W]) bool {
	n := len(p.words)
	limit := uint64(min(s.params.CountMaxRange, n/s.params.CountMinRepeats))
	if uint64(sample.greatest()-sample.least()) >= limit || uint64(n) > math.MaxUint32 ||
		s.leaves.Vector() && sample.distinct() <= fewValues {
		return false
	}
	s.tighten(p)
	values := int(p.hi-p.lo) + 1
	if uint64(p.hi-p.lo) >= limit || !s.arena.Reset(scratch.Size[uint32](values), s.maxScratch) {
		return false
	}
	counts := scratch.Take[uint32](&s.arena, values)
	clear(counts)
	countWords(counts, p.words, p.lo)

	words := p.words
	for i, count := range counts {
		key := p.code.Decode(p.lo + W(i))
		if count <= 8 && len(words) >= 8 {
			// Writing too many is cheaper than a loop of unpredictable length.
			w := words[:8]
			w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7] = key, key, key, key, key, key, key, key
		} else {
			s.leaves.Fill(words[:count], key)
		}
		words = words[count:]
	}
	return true
}

func countWords[W order.Word](counts []uint32, words []W, lo W) {
	for ; len(words) >= 4; words = words[4:] {
		counts[words[0]-lo]++
		counts[words[1]-lo]++
		counts[words[2]-lo]++
		counts[words[3]-lo]++
	}
	for _, word := range words {
		counts[word-lo]++
	}
}
