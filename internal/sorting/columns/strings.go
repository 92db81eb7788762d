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

// borrowStrings returns a column of keys without an allocation. It is for keys that a
// dictionary would do nothing for, and must be released.
func borrowStrings[S raw.Text](keys []S, descending bool) *stringSlice[S] {
	s := scratch.Global[scratch.Pool[stringSlice[S]]]().Get()
	if s.column == nil {
		s.column = []Column{OfTexts(0, s.texts)}
		s.column[0].fields[0].hasFewRepeats = true
	}
	s.keys, s.column[0].Rows, s.column[0].Descending = keys, len(keys), descending
	return s
}

func (s *stringSlice[S]) release() {
	s.keys = nil
	scratch.Global[scratch.Pool[stringSlice[S]]]().Put(s)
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
	if !tryScattering(p, keys) {
		sortByRows(p, keys)
	}
}

// sortByRows moves the keys once after the first round, and again in the end. The keys of
// each run that ties then lie together, which spares the later rounds a cache miss for each.
func sortByRows[S raw.Text](p *engine.Plan, keys []S) {
	source := borrowStrings(keys, false)
	s, all := newSorter(p, source.column), run{to: len(keys)}
	s.rows, s.words = scratch.Numbers[int](&s.frame, len(keys)), scratch.Numbers[uint64](&s.frame, len(keys))
	CountFrom(0, s.rows)
	read := s.sortRound(all)

	source.keys = scratch.Borrow[S](&s.frame, len(keys))
	gatherTogether(source.keys, keys, s.rows, p.Threads)
	CountFrom(0, s.rows)
	s.refine(s.refineAfter(all, read))
	gatherTogether(keys, source.keys, s.rows, p.Threads)
	s.release()
	source.release()
}

// tryScattering sorts keys through a dictionary, which needs no rows.
func tryScattering[S raw.Text](p *engine.Plan, keys []S) bool {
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
	scatter(keys, copyOf(f, keys), d.labels, d.rank(f, p, p.Descending))
	return true
}
