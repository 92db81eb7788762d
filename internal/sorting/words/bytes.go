package words

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// byteValues is the number of values that an 8-bit key can have.
const byteValues = 1 << 8

// SortBytes sorts 8-bit keys, which have no vector stages of their own. As many as a network of
// 16-bit words takes are widened, and more are counted.
func SortBytes(m *Method[uint8], wide *Method[uint16], keys []uint8, code order.Code[uint8], limits Limits) {
	var sorted bool
	switch n := len(keys); {
	case n <= fewBytes:
	case keys[0] == keys[n-1] && m.Stages.AllEqual(keys):
		sorted = true
	case n <= max(wide.networkKeys, byteValues):
		sorted = tryWidening(wide, keys, code, limits)
	case uint64(n) <= math.MaxUint32: // so that no counter wraps
		s, p := m.NewSorter(0, limits), newPiece(keys, code)
		sorted = s.tryCountingIn(&p, p.bounds)
		s.Release()
	}
	if !sorted {
		m.Sort(keys, code, limits)
	}
}

// fewBytes are sorted in general registers sooner than they are widened.
const fewBytes = 8

func tryWidening(m *Method[uint16], keys []uint8, code order.Code[uint8], limits Limits) bool {
	s := m.NewSorter(0, limits)
	defer s.Release()
	if !s.frame.Reserve(scratch.Size[uint16](len(keys))) {
		return false
	}
	words, flip := scratch.Numbers[uint16](s.frame, len(keys)), order.Code[uint16]{Flip: uint16(code.Flip)}
	s.Stages.Widen(words, keys, flip)
	s.sortKeys(words, 0, order.Code[uint16]{})
	copy(keys, s.Stages.Narrow(words, words, flip))
	return true
}
