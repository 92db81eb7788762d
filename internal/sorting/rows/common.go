package rows

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// tryCommonKey sorts a piece that is too short for a sample, if one key seems common and
// the others are few or nearly in order. Packed words would nearly all tie.
func (s *sorter[W]) tryCommonKey(p piece) bool {
	keys := s.keys[p.from:p.to]
	if len(keys) < sample.ProbeSize || !sample.ProbeOf(keys, order.Code[W]{}).Repeats {
		return false
	}
	defer s.frame.Rewind(s.frame.Mark())
	words, common := s.wordsOf(keys), s.wordOf(sample.ProbeOf(keys, order.Code[W]{}).Median)
	sorted, others := scratch.Numbers[uint32](&s.frame, len(keys)), scratch.Numbers[uint32](&s.frame, len(keys))
	copies := separate(sorted, others, words, common)
	others = others[:len(keys)-copies]
	if !insertPositions(others, words) {
		return false
	}

	less := 0
	for less < len(others) && words[others[less]] < common {
		less++
	}
	copy(sorted[less:], sorted[:copies])
	copy(sorted, others[:less])
	copy(sorted[less+copies:], others[less:])
	s.stash(p)
	for _, m := range s.table.movers {
		m.gather32(p.from, sorted, 1<<positionBits(len(keys))-1)
	}
	return true
}

// separate lists the positions of one word's copies, and those of the others. It returns
// the number of copies.
func separate[W order.Word](copies, others []uint32, words []W, common W) (n int) {
	for i, word := range words {
		// Both are written, because a branch on the word might be a coin toss.
		copies[n], others[i-n] = uint32(i), uint32(i)
		isCopy := 0
		if word == common {
			isCopy = 1
		}
		n += isCopy
	}
	return n
}

// insertPositions sorts positions by their words. It gives up after a move for each
// word, which is about what packing them would cost.
func insertPositions[W order.Word](positions []uint32, words []W) bool {
	moves := len(words)
	for i, position := range positions {
		word, j := words[position], i
		for ; j > 0 && word < words[positions[j-1]]; j-- {
			positions[j] = positions[j-1]
		}
		positions[j] = position
		if moves -= i - j; moves < 0 {
			return false
		}
	}
	return true
}
