package words

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/tally"
)

// The passes here are for keys that repeat.

// sortAround sorts a piece that is mostly the median of its sample, by sorting the rest.
func (s *Sorter[W]) sortAround(p *piece[W], drawn sample.Sample[W]) {
	value, n := drawn.Median(), len(p.words)
	if drawn.Least() == drawn.Greatest() && s.Stages.AllEqual(p.words) {
		s.Stages.Decode(p.words, p.applied)
		return
	}
	rest := s.Stages.Remove(p.words, p.words, p.pending.Decode(value))
	less := s.Stages.Partition(p.words[:rest], value, p.pending, &s.partition)
	greater := rest - less
	moved := min(greater, n-rest)
	raw.Move(p.words[n-moved:], p.words[less:less+moved])
	s.Stages.Fill(p.words[less:n-greater], p.key(value))
	s.sortBoth(p.part(0, less, bounds[W]{lo: p.lo, hi: value - 1}), p.part(n-greater, n, bounds[W]{lo: value + 1, hi: p.hi}))
}

// talliedValues returns the most values that p may have, if it is to be tallied.
func (s *Sorter[W]) talliedValues(p *piece[W]) int {
	if p.varied {
		return 0
	}
	return min(s.Get(recipe.TallyMaxValues), len(p.words)/s.Get(recipe.TallyMinRepeats))
}

// tryRepeats counts the copies of each value, if there seem to be few values or a
// narrow range, and writes the keys afresh.
func (s *Sorter[W]) tryRepeats(p *piece[W], drawn sample.Sample[W]) bool {
	n, values := len(p.words), drawn.Values()
	if uint64(n) > math.MaxUint32 {
		return false // a counter might wrap
	}
	if values <= s.Get(recipe.CompareMaxValues) && !p.varied {
		p.varied = true
		return s.tryComparing(p, drawn)
	}
	if s.countable(drawn.Span(), n) {
		if values < s.Get(recipe.CountMinValues) {
			return false
		}
		p.tighten(s.Stages, p.words, p.pending)
		if !s.countable(p.span(), n) || !s.tryCounting(p.words, p.words, p.pending, p.bounds) {
			return false
		}
		s.Stages.Decode(p.words, p.applied)
		return true
	}
	if s.Get(recipe.TallyMinValues) <= values && values <= s.talliedValues(p) {
		p.varied = true
		return s.tryHashing(p, min(tally.Headroom*values, s.Get(recipe.TallyMaxValues)))
	}
	return false
}

// tryComparing counts the copies of each value in the sample in turn, and gives up as
// soon as there are other keys.
func (s *Sorter[W]) tryComparing(p *piece[W], drawn sample.Sample[W]) bool {
	var buffer [sample.MaxSize]W
	var counts [sample.MaxSize]int
	values := slices.Compact(append(buffer[:0], drawn...))
	for chunk := range slices.Chunk(p.words, 2*stage.ChunkWords) {
		unseen := len(chunk)
		for i, value := range values {
			copies := s.Stages.Count(chunk, p.pending.Decode(value))
			counts[i], unseen = counts[i]+copies, unseen-copies
		}
		if unseen > 0 {
			return false
		}
	}
	keys := p.words
	for i, value := range values {
		s.Stages.Fill(keys[:counts[i]], p.key(value))
		keys = keys[counts[i]:]
	}
	return true
}

// tryHashing counts up to limit values in a hash table.
func (s *Sorter[W]) tryHashing(p *piece[W], limit int) bool {
	defer s.frame.Rewind(s.frame.Mark())
	table, ok := tally.New(s.frame, p.words, limit)
	if !ok || !table.Count(p.words) {
		return false
	}
	values := newPiece(table.Values, p.pending)
	s.encode(&values)
	s.quicksort(values.words, p.bounds, values.passes)

	keys := p.words
	for _, value := range values.words {
		copies := table.Copies(p.pending.Decode(value))
		s.Stages.Fill(keys[:copies], p.key(value))
		keys = keys[copies:]
	}
	return true
}
