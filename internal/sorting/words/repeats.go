package words

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/tally"
)

// The passes here are for keys that repeat.

// sortAround sorts a piece in which one word is heavy, by sorting the others.
func (s *Sorter[W]) sortAround(p *piece[W], heavy W) {
	others := s.Stages.Remove(p.home(), p.words, p.pending.Decode(heavy))
	p.markAtHome()
	s.lead(s.team, p.part(0, others, p.without(heavy)))
	s.insertCopies(p.words, others, heavy, p.code())
}

// talliedValues returns the most values that p may have, if it is to be tallied.
func (s *Sorter[W]) talliedValues(p *piece[W]) int {
	if counterMayWrap := uint64(len(p.words)) > math.MaxUint32; p.varied || counterMayWrap {
		return 0
	}
	return min(s.Get(recipe.TallyMaxValues), len(p.words)/s.Get(recipe.TallyMinRepeats))
}

// tryRepeats sorts p if its sample shows a narrow range, few values or a heavy one. It always does if
// the sample has one value.
func (s *Sorter[W]) tryRepeats(p *piece[W], drawn sample.Sample[W]) bool {
	if drawn.Distinct() == len(drawn) {
		return s.tryCounting(p, drawn)
	}
	if drawn.Span() == 0 && s.Stages.AllEqual(p.words) {
		p.lo, p.hi = drawn.Least(), drawn.Least()
		s.fill(p)
		return true
	}
	values := drawn.Values()
	if !drawn.Dominated() {
		if values <= s.Get(recipe.CompareMaxValues) && !p.varied {
			if p.varied = true; s.tryComparing(p, drawn) {
				return true
			}
		}
		if s.tryCounting(p, drawn) {
			return true
		}
	}
	if heavy, ok := drawn.Heavy(); ok {
		s.sortAround(p, heavy)
		return true
	}
	if limit := s.hashedValues(p, values, drawn.Distinct()); limit > 0 {
		p.varied = true
		return s.tryHashing(p, limit)
	}
	return false
}

// hashedValues returns how many values to make a hash table for, or 0 if that would not pay. It is
// given an estimate of the values in p, and the number in its sample.
func (s *Sorter[W]) hashedValues(p *piece[W], values, sampled int) int {
	// If most values were not in the sample, there may be a long tail of rare ones, on which a table
	// is slow. It must then promise to pay several times over.
	const doubt = 8
	most, headroom := s.talliedValues(p), tally.Headroom
	if values > 2*sampled {
		most, headroom = min(most, len(p.words)/s.Get(recipe.TallyMinRepeats)/doubt), 2*headroom
	}
	if values < s.Get(recipe.TallyMinValues) || values > most {
		return 0
	}
	return min(headroom*values, s.Get(recipe.TallyMaxValues))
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
	keys, code := p.home(), p.code()
	for i, value := range values {
		s.Stages.Fill(keys[:counts[i]], code.Decode(value))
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
	s.Stages.Encode(table.Values, table.Values, p.pending)
	s.sortApart(table.Values, p.bounds)

	keys, code := p.home(), p.code()
	for _, value := range table.Values {
		copies := table.Copies(p.pending.Decode(value))
		s.Stages.Fill(keys[:copies], code.Decode(value))
		keys = keys[copies:]
	}
	return true
}
