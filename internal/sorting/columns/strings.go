package columns

import (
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
	pool := scratch.Global[scratch.Pool[stringSlice[S]]]()
	s, f := pool.Get(), scratch.OpenFrame()
	if s.column == nil {
		s.column = []Column{OfTexts(0, s.texts)}
	}
	// The copy is needed in the end, and is quicker to read: scratch lies on huge pages.
	s.keys, s.column[0].Rows = copyOf(f, keys), len(keys)
	rows := scratch.Numbers[int](f, len(keys))
	Order(p, rows, nil, s.column)
	gatherTogether(keys, s.keys, rows, p.Threads)
	s.keys = nil
	pool.Put(s)
	f.Close()
}
