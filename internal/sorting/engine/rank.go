package engine

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The sorts here are stable, and for so few keys that it is fastest to compare each with every
// other. They may report false instead, and do if there are more. A nil plan is the default.

// TryRanking sets ranks[i] to the place of keys[i]. It keeps no pointer to them.
func TryRanking[K cmp.Ordered](p *Plan, ranks *stage.Ranks, keys []K) bool {
	return len(keys) <= stage.MaxRanked && tryRanking(p, ranks, KeysOf(keys))
}

//go:noinline
func tryRanking(p *Plan, ranks *stage.Ranks, keys Keys) bool {
	switch p = OrDefault(p); keys.width {
	case 3:
		return methodsOf[uint64](p).tryRanking(&p.Options, ranks, raw.Slice[uint64](keys.bytes), keys.kind)
	case 2:
		return methodsOf[uint32](p).tryRanking(&p.Options, ranks, raw.Slice[uint32](keys.bytes), keys.kind)
	case 1:
		return tryRankingWidened(p, ranks, raw.Slice[uint16](keys.bytes), keys.kind)
	default:
		return tryRankingWidened(p, ranks, keys.bytes, keys.kind)
	}
}

func (m *methods[W]) tryRanking(o *Options, ranks *stage.Ranks, keys []W, kind order.Kind) bool {
	raw.AnnounceRead(keys)
	t := m.ties(o, kind)
	switch {
	case len(keys) > uncheckedKeys && presorted.MayOrderNumbers(keys, t) && tryRankingPresorted(ranks, keys, t):
	case len(keys) > m.rankedKeys:
		return false
	case len(keys) > 0:
		m.ranking.Rank(ranks, keys, t)
	}
	return true
}

func tryRankingPresorted[W order.Word](ranks *stage.Ranks, keys []W, t *order.Ties[W]) bool {
	rows := raw.NoEscape(new([stage.MaxRanked]int))[:len(keys)]
	found := presorted.OrderNumbers(rows, keys, t)
	if found == presorted.InOrder {
		for i := range rows {
			rows[i] = i
		}
	}
	if found != presorted.Unordered {
		stage.SetRanks(ranks, rows)
	}
	return found != presorted.Unordered
}

// uncheckedKeys are ranked so quickly that it does not pay to look first whether they are sorted.
const uncheckedKeys = 32

func (m *methods[W]) isSorted(keys []W, t *order.Ties[W]) bool {
	return m.ranking.SortedPrefix(keys, t.Code) == len(keys)
}

func tryRankingWidened[W uint8 | uint16](p *Plan, ranks *stage.Ranks, keys []W, kind order.Kind) bool {
	if len(keys) > methodsOf[W](p).rankedKeys {
		return false
	}
	words, flip := raw.NoEscape(new([stage.MaxRanked]uint32))[:len(keys)], order.CodeOf[W](kind).Flip
	for i, key := range keys {
		words[i] = uint32(key ^ flip)
	}
	return methodsOf[uint32](p).tryRanking(&p.Options, ranks, words, order.Unsigned)
}

// TrySortingByRank moves the keys to their places, and a payload with them. It also reports false
// unless both are numbers of 32 or 64 bits, or like them, that are as many and do not overlap.
func TrySortingByRank[K cmp.Ordered, I any](p *Plan, keys []K, payload []I) bool {
	if len(keys) != len(payload) || len(keys) > stage.MaxRanked {
		return false
	}
	words := raw.WordsOf(payload)
	switch kind := order.KindOf[K](); raw.Size[K]() {
	case 8:
		return sortByRank64(p, raw.Same[uint64](keys), kind, words)
	case 4:
		return sortByRank32(p, raw.Same[uint32](keys), kind, words)
	default:
		return false
	}
}

// sortByRank returns the routine for the size of a payload's elements.
func (m *methods[W]) sortByRank(keys []W, payload []byte) stage.SortByRank[W] {
	return m.sortsByRank[raw.OneIf[int](len(payload) == 8*len(keys))]
}

//go:noinline
func sortByRank64(p *Plan, keys []uint64, kind order.Kind, payload []byte) bool {
	if p == nil {
		p = Default()
	}
	m := methodsOf[uint64](p)
	if len(payload) == 0 || len(keys) > m.rankedKeys || raw.Overlap(keys, payload) {
		return false
	}
	raw.AnnounceWrite(keys)
	raw.AnnounceWrite(payload)
	if t := m.ties(&p.Options, kind); len(keys) <= uncheckedKeys || !m.isSorted(keys, t) {
		m.sortByRank(keys, payload)(keys, payload, t.Negative, t.Flip, t.Offset, t.Min, t.Max, t.Zero)
	}
	return true
}

//go:noinline
func sortByRank32(p *Plan, keys []uint32, kind order.Kind, payload []byte) bool {
	if p == nil {
		p = Default()
	}
	m := methodsOf[uint32](p)
	if len(payload) == 0 || len(keys) > m.rankedKeys || raw.Overlap(keys, payload) {
		return false
	}
	raw.AnnounceWrite(keys)
	raw.AnnounceWrite(payload)
	if t := m.ties(&p.Options, kind); len(keys) <= uncheckedKeys || !m.isSorted(keys, t) {
		m.sortByRank(keys, payload)(keys, payload, t.Negative, t.Flip, t.Offset, t.Min, t.Max, t.Zero)
	}
	return true
}
