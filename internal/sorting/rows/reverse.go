package rows

import (
	"iter"
	"sort"

	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// reverse sorts keys that are in reverse order. It reverses each run of ties first, so
// that those end up as they were.
func (s *sorter[W]) reverse() {
	reverse := func(from, to int) {
		for _, m := range s.table.movers {
			m.reverse(from, to)
		}
	}
	for start := 0; start < len(s.keys); {
		rest := s.keys[start:]
		words := s.wordsOf(rest[:min(len(rest), stage.ChunkWords)])
		// The last run may go on beyond this chunk.
		last := words[len(words)-1]
		lastFrom := sort.Search(len(words), func(i int) bool { return words[i] == last })
		lastTo := len(words)
		if lastTo < len(rest) && s.wordOf(rest[lastTo]) == last {
			lastTo = sort.Search(len(rest), func(i int) bool { return s.wordOf(rest[i]) < last })
		}
		for from, to := range equalRuns(s.stages, words[:lastFrom]) {
			reverse(start+from, start+to)
		}
		reverse(start+lastFrom, start+lastTo)
		start += lastTo
	}
	reverse(0, len(s.keys))
}

// equalRuns yields each run of two or more equal words.
func equalRuns[W order.Word](stages *stage.Table[W], words []W) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; ; {
			to := from + stages.FindTie(words[from:], ^W(0))
			if to == len(words) {
				return
			}
			from = to - 1
			for to < len(words) && words[to] == words[from] {
				to++
			}
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}
