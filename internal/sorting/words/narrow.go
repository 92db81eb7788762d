package words

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// SortNarrow sorts 8- and 16-bit keys. Many are counted where they lie. Too few for
// that are widened, since only wider words have vector stages.
func (m *Method[W]) SortNarrow(wide *Method[uint32], keys []W, code order.Code[W], limits Limits) {
	n := len(keys)
	if countable := uint64(n/m.Get(recipe.CountMinRepeats)) > uint64(^W(0)); countable || n < 2 {
		m.Sort(keys, code, limits)
		return
	}
	if sample.MayBeMonotonic(keys, code) && m.tryMonotonic(keys, code) {
		return
	}
	s := wide.NewSorter(n, limits)
	if !s.frame.Reserve(scratch.Size[uint32](n)) {
		s.Release()
		m.Sort(keys, code, limits)
		return
	}
	words := scratch.Numbers[uint32](&s.frame, n)
	for i, key := range keys {
		words[i] = uint32(key ^ code.Flip)
	}
	if n <= wide.networkKeys {
		wide.Stages.SortSmall(words, words)
	} else {
		s.sortKeys(words, order.Code[uint32]{})
	}
	for i, word := range words {
		keys[i] = W(word) ^ code.Flip
	}
	s.Release()
}
