package rows

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/tally"
)

// labelledValues returns the most values that n keys may seem to have, if they are to be
// labelled. Each slot of the tally is a bucket.
func (s *sorter[W]) labelledValues(n int) int {
	return min(s.Get(recipe.TallyMaxValues), n/s.Get(recipe.TallyMinRepeats), maxFinalBuckets/tally.SlotsPerValue/tally.Headroom)
}

// tryLabels sorts a piece that has few distinct keys. It labels each with its slot in a
// tally, and scatters the payloads by label. The keys need not move: they are written
// afresh from their counts.
func (s *sorter[W]) tryLabels(p piece, drawn sample.Sample[W]) bool {
	keys, t := s.keys[p.from:p.to], s.table
	n := len(keys)
	estimate := drawn.Values()
	if estimate > s.labelledValues(n) || uint64(n) > math.MaxUint32 {
		return false
	}
	defer s.frame.Rewind(s.frame.Mark())
	values, ok := tally.New(&s.frame, keys, tally.Headroom*estimate)
	if !ok {
		return false
	}

	// An argsort keeps no label for each key, and finds them again as it scatters.
	var labels []uint16
	if t.movesKeys() {
		labels = scratch.Numbers[uint16](&s.frame, n)
		ok = values.Label(labels, keys)
	} else {
		labels = scratch.Numbers[uint16](&s.frame, stage.ChunkWords)
		ok = values.Count(keys)
	}
	if !ok || !s.sortValues(values.Values) {
		return false
	}

	t.reserve(t.payloads)
	cursors := scratch.Numbers[int](&s.frame, values.Slots())
	for _, m := range t.payloads {
		next := p.from
		for _, key := range values.Values {
			cursors[values.Slot(key)], next = next, next+values.Copies(key)
		}
		if t.movesKeys() {
			m.scatter(p.from, labels, cursors)
			m.restore(p.from, p.to)
			continue
		}
		for first := 0; first < n; first += len(labels) {
			chunk := keys[first:min(first+len(labels), n)]
			values.Label(labels, chunk)
			m.scatter(first, labels[:len(chunk)], cursors)
		}
	}
	if t.movesKeys() {
		for _, key := range values.Values {
			copies := values.Copies(key)
			s.stages.Fill(keys[:copies], key)
			keys = keys[copies:]
		}
	}
	return true
}

// sortValues sorts distinct keys. It reports false if two tie, as zeros or NaNs can.
func (s *sorter[W]) sortValues(keys []W) bool {
	slices.SortFunc(keys, func(a, b W) int { return cmp.Compare(s.wordOf(a), s.wordOf(b)) })
	for i := 1; i < len(keys); i++ {
		if s.wordOf(keys[i-1]) == s.wordOf(keys[i]) {
			return false
		}
	}
	return true
}
