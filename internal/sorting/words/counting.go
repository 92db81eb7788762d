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
	clear(counts)
	countWords(counts, p.words, p.lo)

	words := p.words
	for i, count := range counts {
		key := p.applied.Decode(p.lo + W(i))
		if count <= 8 && len(words) >= 8 {
			// Writing too many is cheaper than a loop of unpredictable length.
			w := words[:8]
			w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7] = key, key, key, key, key, key, key, key
		} else {
			s.Stages.Fill(words[:count], key)
		}
		words = words[count:]
	}
	return true
}

func countWords[W order.Word](counts []uint32, words []W, lo W) {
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
