package words

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// countable reports whether the range from lo to hi is narrow enough to count n
// words in, and their number small enough for the counters.
func (s *Sorter[W]) countable(lo, hi W, n int) bool {
	return uint64(hi-lo) < uint64(min(s.Get(recipe.CountMaxRange), n/s.Get(recipe.CountMinRepeats))) && uint64(n) <= math.MaxUint32
}

// tryCounting sorts p by counting, unless its range proves too wide.
func (s *Sorter[W]) tryCounting(p *piece[W]) bool {
	n := len(p.words)
	s.tighten(p)
	values := int(p.hi-p.lo) + 1
	defer s.frame.Rewind(s.frame.Mark())
	if !s.countable(p.lo, p.hi, n) || !s.frame.Reserve(scratch.Size[uint32](values)) {
		return false
	}
	counts := scratch.Numbers[uint32](&s.frame, values)
	countWords(counts, p.words, p.lo)

	words := p.words
	for i, count := range counts {
		words = s.writeCopies(words, p.applied.Decode(p.lo+W(i)), count)
	}
	return true
}

// writeCopies starts keys with copies of one, and returns the rest, which it may spoil.
func (s *Sorter[W]) writeCopies(keys []W, key W, copies uint32) []W {
	if copies <= 8 && len(keys) >= 8 {
		// Writing too many is cheaper than a loop of unpredictable length.
		k := keys[:8]
		k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7] = key, key, key, key, key, key, key, key
	} else {
		s.Stages.Fill(keys[:copies], key)
	}
	return keys[copies:]
}

func countWords[W order.Word](counts []uint32, words []W, lo W) {
	clear(counts)
	i := 0
	for ; i+4 <= len(words); i += 4 {
		w := words[i : i+4 : i+4]
		counts[w[0]-lo]++
		counts[w[1]-lo]++
		counts[w[2]-lo]++
		counts[w[3]-lo]++
	}
	for _, word := range words[i:] {
		counts[word-lo]++
	}
}
