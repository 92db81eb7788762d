package sortkernels

import (
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// sortPresorted sorts keys that are in order, in reverse order, or in order
// but for a short tail. It reports whether they were.
func (s *sorter[W]) sortPresorted(keys []W, code order.Code[W]) bool {
	n := len(keys)
	if keys[0] == keys[n-1] && n > 4*cachedWords && s.allEqual(keys) {
		return true
	}
	sorted := s.leaves.SortedPrefix(keys, code)
	switch {
	case sorted == n:
		return true
	case keys[0] == keys[sorted-1] && s.leaves.SortedPrefix(keys, code.Reversed()) == n:
		s.leaves.Reverse(keys)
		return true
	case n-sorted <= n/s.params.TailDivisor && s.arena.Allows(scratch.Size[W](n-sorted)):
		s.sortKeys(keys[sorted:], code)
		if !s.arena.Reset(scratch.Size[W](n - sorted)) {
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

func (s *sorter[W]) allEqual(words []W) bool {
	for chunk := range slices.Chunk(words, 4*cachedWords) {
		if s.leaves.Count(chunk, words[0]) < len(chunk) {
			return false
		}
	}
	return true
}

// sortDominated sorts a piece that is mostly one value, by sorting the rest.
func (s *sorter[W]) sortDominated(p *piece[W], sample sample[W]) bool {
	if !sample.dominated() {
		return false
	}
	value, n := sample.median(), len(p.words)
	if sample.least() == sample.greatest() && s.allEqual(p.words) {
		s.leaves.Decode(p.words, p.applied)
		return true
	}
	rest := s.leaves.Remove(p.words, p.words, p.pending.Decode(value))
	less := s.leaves.Partition(p.words[:rest], value, p.pending, &s.partition)
	greater := rest - less
	moved := min(greater, n-rest)
	leaf.Move(p.words[n-moved:], p.words[less:less+moved])
	s.leaves.Fill(p.words[less:n-greater], p.key(value))
	s.sortBoth(p.part(0, less, p.lo, value-1), p.part(n-greater, n, value+1, p.hi))
	return true
}
