package columns

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/merge"
)

const (
	// insertionRows is the most that are sorted faster one by one than by a network.
	insertionRows = 4
	// networkRows is the most that are sorted faster without a kernel's preparations.
	networkRows = 128
	placeMask   = networkRows - 1
)

// sortByWords sorts a run stably by its words.
func (s *sorter) sortByWords(r run) {
	words, rows := s.words[r.from:r.to], s.rows[r.from:r.to]
	if len(words) <= insertionRows {
		insertRows(words, rows)
	} else if len(words) > networkRows || !s.tryNetwork(words, rows) {
		engine.SortPairs(s.plan, words, rows, s.threads)
	}
}

func insertRows(words []uint64, rows []int) {
	for i := 1; i < len(words); i++ {
		word, row, j := words[i], rows[i], i
		for ; j > 0 && word < words[j-1]; j-- {
			words[j], rows[j] = words[j-1], rows[j-1]
		}
		words[j], rows[j] = word, row
	}
}

// tryNetwork sorts a short run by the leading bits in which its words differ. It reports
// whether those were enough.
func (s *sorter) tryNetwork(words []uint64, rows []int) bool {
	var differing uint64
	for _, word := range words {
		differing |= word ^ words[0]
	}
	if differing == 0 {
		return true
	}
	packed, oldWords, oldRows := s.packed[:len(words)], &s.flags, &s.picked
	shift, rows := bits.LeadingZeros64(differing)&63, rows[:len(words)]
	for i, word := range words {
		packed[i] = word<<shift&^placeMask | uint64(i)
	}
	merge.Sort(s.stages, packed, oldWords[:])
	copy(oldWords[:], words)
	copy(oldRows[:], rows)
	var last, falls uint64
	for i, p := range packed {
		word := oldWords[p&placeMask]
		words[i], rows[i] = word, oldRows[p&placeMask]
		last, falls = word, falls|Bit(word < last)
	}
	return falls == 0
}
