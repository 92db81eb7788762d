package columns

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
	"github.com/lanesort/lanesort/internal/sorting/rows"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// OfStrings returns a column of keys.
func OfStrings[S raw.Text](keys []S) (c Column) {
	source := byteSlices
	if raw.Size[S]() == raw.Size[string]() {
		source = plainStrings
	}
	c.SetTexts(raw.Untype(keys), source)
	return c
}

// textSlice reads a slice of texts.
type textSlice[S raw.Text] struct{}

// These are variables, so that no caller compiles them anew.
var plainStrings, byteSlices TextSource = textSlice[string]{}, textSlice[[]byte]{}

func (textSlice[S]) Texts(items raw.Untyped, dst []string, rows []int) {
	keys, dst := raw.Retype[S](items), dst[:len(rows)]
	for i, row := range rows {
		dst[i] = raw.StringAt(keys, row)
	}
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

// SortStrings sorts keys. It is never inlined, or each caller would compile the sort anew.
//
//go:noinline
func SortStrings(p *engine.Plan, keys []string) { sortTexts(p, keys) }

// SortByteSlices is [SortStrings] for slices of bytes, and is stable.
//
//go:noinline
func SortByteSlices(p *engine.Plan, keys [][]byte) { sortTexts(p, keys) }

func sortTexts[S raw.Text](p *engine.Plan, keys []S) {
	switch {
	case len(keys) <= insertionStrings:
		sortByInsertion(keys, p.Descending)
	case tryPresortedTexts(p, keys):
	case len(keys) <= fewStrings:
		sortFewStrings(p, keys)
	case !tryScattering(p, keys):
		sortByRows(p, keys)
	}
}

func tryPresortedTexts[S raw.Text](p *engine.Plan, keys []S) bool {
	comparer := stringComparer[S]{keys: keys, descending: p.Descending}
	comparer.findFirstRun()
	var order []int
	switch n := len(keys); { // Go clears an array, which must not take as long as the search
	case comparer.firstRun == n:
		if comparer.runFalls {
			slices.Reverse(keys)
		}
		return true
	case n <= fewStrings/4:
		order = raw.NoEscape(new([fewStrings / 4]int))[:n]
	case n <= fewStrings:
		order = raw.NoEscape(new([fewStrings]int))[:n]
	default:
		f := scratch.OpenFrame()
		defer f.Close()
		order = scratch.Numbers[int](f, n)
	}
	found := presorted.Order(order, raw.NoEscape(&comparer), rowsPerBreak)
	if found == presorted.Ordered {
		stage.PermuteInPlace(keys, order)
	}
	return found != presorted.Unordered
}

// OrderStrings writes the stable order of keys.
//
//go:noinline
func OrderStrings(p *engine.Plan, order []int, keys []string) {
	if findStrings(p, order, keys) == presorted.InOrder {
		CountFrom(0, order)
	}
}

// findStrings is [Find] for one slice. It keeps no pointer to up to fewStrings keys.
func findStrings(p *engine.Plan, order []int, keys []string) presorted.Finding {
	if len(keys) <= InsertedRows {
		CountFrom(0, order)
		var heads [InsertedRows]uint64
		insertTexts(order, heads[:len(keys)], keys, allOnesIf(p.Descending), ^tieSet(1))
		return presorted.Ordered
	}
	found := presorted.Order(order, raw.NoEscape(&stringComparer[string]{keys: keys, descending: p.Descending}), rowsPerBreak)
	switch {
	case found != presorted.Unordered:
	case len(keys) <= fewStrings:
		orderFewStrings(p, order, keys)
	default:
		refineAll(p, order, nil, []Column{OfStrings(keys)})
	}
	return found
}

// TryRankingStrings sets ranks[i] to the place of keys[i], if they are few. It keeps no
// pointer to them.
//
//go:noinline
func TryRankingStrings(p *engine.Plan, ranks *stage.Ranks, keys []string) bool {
	var order []int
	switch n := len(keys); {
	case n <= fewStrings/4:
		order = raw.NoEscape(new([fewStrings / 4]int))[:n]
	case n <= fewStrings:
		order = raw.NoEscape(new([fewStrings]int))[:n]
	default:
		return false
	}
	OrderStrings(p, order, keys)
	stage.SetRanks(ranks, order)
	return true
}

// SortStringsWith sorts keys stably, and moves the payloads with them.
//
//go:noinline
func SortStringsWith(p *engine.Plan, keys []string, payloads rows.Payloads) {
	defer payloads.Release()
	f := scratch.OpenFrame()
	defer f.Close()
	order := scratch.Numbers[int](f, len(keys))
	found := findStrings(p, order, keys)
	if found == presorted.InOrder {
		return
	}
	if !payloads.SpendsKeys {
		Permute(f, keys, order, found, p.Threads)
	}
	payloads.Permute(f, order, MovesInPlace(len(keys), found))
}

// sortByRows moves the keys once after the first round, and again in the end. The keys of
// each run that ties then lie together, which spares the later rounds a cache miss for each.
func sortByRows[S raw.Text](p *engine.Plan, keys []S) {
	column := OfStrings(keys)
	column.hasFewRepeats = true // or the dictionary would have taken them
	s, all := newSorter(p, []Column{column}), run{to: len(keys)}
	s.rows, s.words = scratch.Numbers[int](&s.frame, len(keys)), scratch.Numbers[uint64](&s.frame, len(keys))
	CountFrom(0, s.rows)
	read := s.sortRound(all)

	moved := scratch.Borrow[S](&s.frame, len(keys))
	s.fields[0].items = raw.Untype(moved)
	gatherTogether(moved, keys, s.rows, p.Threads)
	CountFrom(0, s.rows)
	s.refine(s.refineAfter(all, read))
	gatherTogether(keys, moved, s.rows, p.Threads)
	s.release()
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
