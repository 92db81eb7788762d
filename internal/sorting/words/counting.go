package words

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// countable reports whether a span is narrow enough to count n words in, and their number
// small enough for the counters.
func (m *Method[W]) countable(span W, n int) bool {
	isNarrow := uint64(span) < uint64(m.Get(recipe.CountMaxRange)) && uint64(span)*uint64(m.Get(recipe.CountMinRepeats)) < uint64(n)
	return isNarrow && n > m.networkKeys && uint64(n) <= math.MaxUint32
}

// tryCounting sorts src into dst, which may be src itself, if there is room for the counters.
func (s *Sorter[W]) tryCounting(dst, src []W, code order.Code[W], b bounds[W]) bool {
	values := int(b.span()) + 1
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[uint32](values)) {
		return false
	}
	counts, dst := scratch.Numbers[uint32](s.frame, values), dst[:len(src)]
	if code.IsFloat() {
		s.Stages.Encode(dst, src, code)
		countWords(counts, dst, 0, b.lo)
	} else {
		countWords(counts, src, code.Flip, b.lo-code.Offset)
	}
	for i, count := range counts {
		dst = s.writeCopies(dst, code.Decode(b.lo+W(i)), count)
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

func countWords[W order.Word](counts []uint32, keys []W, flip, lo W) {
	clear(counts)
	i := 0
	for ; i+4 <= len(keys); i += 4 {
		k := keys[i : i+4 : i+4]
		counts[k[0]^flip-lo]++
		counts[k[1]^flip-lo]++
		counts[k[2]^flip-lo]++
		counts[k[3]^flip-lo]++
	}
	for _, key := range keys[i:] {
		counts[key^flip-lo]++
	}
}
