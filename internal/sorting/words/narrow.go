package words

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// SortNarrow sorts 8- and 16-bit keys. Many are counted where they lie, in whatever order.
// Too few for that are widened, since only wider words have vector stages.
func (m *Method[W]) SortNarrow(wide *Method[uint32], keys []W, code order.Code[W], limits Limits) {
	n := len(keys)
	if n < 2 || keys[0] == keys[n-1] && m.Stages.AllEqual(keys) {
		return
	}
	var sorted bool
	if uint64(n) > uint64(^W(0))*uint64(m.Get(recipe.CountMinRepeats)) {
		s := m.NewSorter(0, limits)
		sorted = s.tryCountingEveryValue(keys, code)
		s.Release()
	} else {
		s := wide.NewSorter(n, limits)
		sorted = tryWidening(s, keys, code)
		s.Release()
	}
	if !sorted {
		m.Sort(keys, code, limits)
	}
}

func tryWidening[W order.Word](s *Sorter[uint32], keys []W, code order.Code[W]) bool {
	if !s.frame.Reserve(scratch.Size[uint32](len(keys))) {
		return false
	}
	words := scratch.Numbers[uint32](&s.frame, len(keys))
	stage.Widen(s.Stages, words, keys, code.Flip)
	s.SortWords(words)
	stage.Narrow(s.Stages, keys, words, code.Flip)
	return true
}

// tryCountingEveryValue has a counter for each value of a narrow type, and so needs no
// pass to encode the keys or to find their range.
func (s *Sorter[W]) tryCountingEveryValue(keys []W, code order.Code[W]) bool {
	values := 1 << (8 * raw.Size[W]())
	if uint64(len(keys)) > math.MaxUint32 || !s.frame.Reserve(scratch.Size[uint32](values)) {
		return false
	}
	counts := scratch.Numbers[uint32](&s.frame, values)
	countWords(counts, keys, 0)
	for word := range values {
		key := W(word) ^ code.Flip
		keys = s.writeCopies(keys, key, counts[key])
	}
	return true
}
