package rows

import (
	"sort"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The passes here are stable two-way partitions, which vectors can follow.

func borrowMarks(f *scratch.Frame, n int) []uint64 {
	return scratch.Numbers[uint64](f, (n+stage.MarkWords-1)/stage.MarkWords)
}

// sortAround sorts a piece whose keys mostly have one word, by sorting the rest.
func (s *sorter[W]) sortAround(p piece, word W) {
	keys, t := s.keys[p.from:p.to], s.table
	f := scratch.OpenFrame() // of its own, so that sorting the rest can reuse its memory
	marks := borrowMarks(f, len(keys))
	for first := 0; first < len(keys); first += stage.ChunkWords {
		chunk := keys[first:min(first+stage.ChunkWords, len(keys))]
		s.stages.Mark(marks[first/stage.MarkWords:], s.wordsOf(chunk), word, 0)
	}
	t.reserve(t.movers)
	for _, m := range t.movers {
		m.sift(p.from, p.to, marks)
	}
	rest := p.from + stage.CountMarks(marks)
	f.Close()

	s.sortPart(piece{from: rest, to: p.to, passes: p.passes - 1})
	less := sort.Search(p.to-rest, func(i int) bool { return s.wordOf(s.keyOfRow(rest+i)) > word })
	for _, m := range t.movers {
		m.rotate(p.from, rest, rest+less)
	}
}

// keyOfRow returns the key of a row that has been moved.
func (s *sorter[W]) keyOfRow(row int) W {
	if s.table.movesKeys() {
		return s.keys[row]
	}
	return s.keys[s.table.positions[row]]
}

// tryTwoValues sifts the payloads of a piece that has two keys, and writes those afresh.
func (s *sorter[W]) tryTwoValues(p piece, drawn sample.Sample[W]) bool {
	if drawn.Distinct() != 2 {
		return false
	}
	keys, t := s.keys[p.from:p.to], s.table
	low, high := s.ties.Decode(drawn.Least()), s.ties.Decode(drawn.Greatest())
	defer s.frame.Rewind(s.frame.Mark())
	marks, lows := borrowMarks(&s.frame, len(keys)), 0
	for first := 0; first < len(keys); first += stage.ChunkWords {
		chunk := keys[first:min(first+stage.ChunkWords, len(keys))]
		chunkMarks := marks[first/stage.MarkWords:][:(len(chunk)+stage.MarkWords-1)/stage.MarkWords]
		s.stages.Mark(chunkMarks, chunk, low, 0)
		marked := stage.CountMarks(chunkMarks)
		if marked+s.stages.Count(chunk, high) < len(chunk) {
			return false
		}
		lows += marked
	}
	t.reserve(t.payloads)
	for _, m := range t.payloads {
		m.sift(p.from, p.to, marks)
	}
	if t.movesKeys() {
		s.stages.Fill(keys[:lows], low)
		s.stages.Fill(keys[lows:], high)
	}
	return true
}
