package columns

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// UniqueStrings sorts keys, keeps one of each at the front, and zeroes the rest. It returns how many
// it has kept.
//
//go:noinline
func UniqueStrings(p *engine.Plan, keys []string) (kept int) {
	if len(keys) <= cachedRows {
		SortStrings(p, keys)
	} else if !tryPresortedTexts(p, keys) {
		return uniqueByRows(p, keys)
	}
	return len(slices.Compact(keys))
}

// uniqueByRows learns the repeats from the sort. To compare neighbours afterwards would cost a cache
// miss for each key.
func uniqueByRows(p *engine.Plan, keys []string) (kept int) {
	f := scratch.OpenFrame()
	defer f.Close()
	rows, repeats := scratch.Numbers[int](f, len(keys)), scratch.Borrow[bool](f, len(keys))
	raw.Clear(repeats)
	Order(p, rows, repeats, []Column{OfStrings(keys)})
	for i, row := range rows {
		rows[kept] = row
		kept += raw.OneIf[int](!repeats[i])
	}
	firsts := scratch.Borrow[string](f, kept)
	gatherTogether(firsts, keys, rows[:kept], p.Threads)
	raw.Move(keys, firsts)
	raw.Clear(keys[kept:])
	return kept
}
