package columns

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// OfStrings returns a column of keys.
func OfStrings[S raw.Text](keys []S) Column {
	return OfTexts(len(keys), (&stringSlice[S]{keys: keys}).texts)
}

// OfOffsets returns a column in which row i is data[offsets[i]:offsets[i+1]].
func OfOffsets[O ~int | ~int32 | ~int64](offsets []O, data []byte) Column {
	text := raw.String(data)
	return OfTexts(max(len(offsets)-1, 0), func(dst []string, rows []int) {
		for i, row := range rows {
			dst[i] = text[offsets[row]:offsets[row+1]]
		}
	})
}

type stringSlice[S raw.Text] struct {
	keys   []S
	column []Column // over keys, once it has been pooled
}

func (s *stringSlice[S]) texts(dst []string, rows []int) {
	keys, dst := s.keys, dst[:len(rows)]
	for i, row := range rows {
		dst[i] = raw.StringAt(keys, row)
	}
}

// SortStrings sorts keys stably.
func SortStrings[S raw.Text](p *engine.Plan, keys []S) {
	if len(keys) <= insertionStrings {
		sortByInsertion(keys, p.Descending)
		return
	}
	if tryComparing(keys, p.Descending) {
		return
	}
	if len(keys) <= fewStrings {
		sortFewStrings(p, keys)
		return
	}
	f := scratch.OpenFrame()
	defer f.Close()
	// The copy is needed in the end, and is quicker to read: scratch lies on huge pages.
	old := copyOf(f, keys)
	if tryScattering(p, keys, old) {
		return
	}
	rows := scratch.Numbers[int](f, len(keys))
	orderStrings(p, rows, nil, old, false)
	gatherTogether(keys, old, rows, p.Threads)
}

// tryScattering sorts keys into dst through a dictionary, which needs no rows.
func tryScattering[S raw.Text](p *engine.Plan, dst, keys []S) bool {
	if !suitsDictionary(p, len(keys), p.Threads) {
		return false
	}
	f := scratch.OpenFrame()
	defer f.Close()
	d := newDictionary(f, len(keys))
	var texts [batchRows]string
	for batch := range slices.Chunk(keys, batchRows) {
		for i := range batch {
			texts[i] = raw.StringAt(batch, i)
		}
		if !d.add(texts[:len(batch)]) {
			return false
		}
	}
	scatter(dst, keys, d.labels, d.rank(f, p, p.Descending))
	return true
}

// orderStrings is Order by one column of keys, for which a dictionary would do nothing.
// It does not allocate.
func orderStrings[S raw.Text](p *engine.Plan, rows []int, repeats []bool, keys []S, reversed bool) {
	pool := scratch.Global[scratch.Pool[stringSlice[S]]]()
	s := pool.Get()
	if s.column == nil {
		s.column = []Column{OfTexts(0, s.texts)}
		s.column[0].fields[0].hasFewRepeats = true
	}
	s.keys, s.column[0].Rows, s.column[0].Descending = keys, len(keys), reversed
	Order(p, rows, repeats, s.column)
	s.keys = nil
	pool.Put(s)
}
