package rows

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

const (
	// minPresortedKeys are the least that package sample's probes take.
	minPresortedKeys = 16
	// A stray costs about as much as the sort of keysPerBreak numbers saves.
	keysPerBreak = 128
)

// tryPresorted sorts keys that are nearly in order, or nearly in reverse order.
func (s *sorter[W]) tryPresorted() bool {
	if len(s.keys) < minPresortedKeys || !sample.InRuns(s.keys, s.ties.Code) {
		return false
	}
	order := s.table.positions
	if s.table.movesKeys() {
		f := scratch.OpenFrame() // of its own, so that another method can reuse its memory
		defer f.Close()
		order = scratch.Numbers[int](f, len(s.keys))
	}
	switch presorted.Order(order, s, keysPerBreak) {
	case presorted.Unordered:
		return false
	case presorted.InOrder:
		s.table.positions.number()
	case presorted.Ordered:
		for _, m := range s.table.movers {
			m.permute(order)
		}
	}
	return true
}

// Compare implements [presorted.Rows].
func (s *sorter[W]) Compare(i, j int) int {
	return cmp.Compare(s.wordOf(s.keys[i]), s.wordOf(s.keys[j]))
}

// CompareNeighbours implements [presorted.Rows].
func (s *sorter[W]) CompareNeighbours(signs []int, first int) {
	keys, flip := s.keys[first:][:len(signs)+1], s.ties.Flip
	if !s.ties.OnlyFlips() {
		keys, flip = s.wordsOf(keys), 0
	}
	before := keys[0] ^ flip
	for i, key := range keys[1:] {
		word := key ^ flip
		signs[i], before = raw.OneIf[int](before > word)-raw.OneIf[int](before < word), word
	}
}
