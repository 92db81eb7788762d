package engine

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The sorts here are stable, and for so few keys that it is fastest to compare each with every
// other. They may report false instead, and do if there are more. A nil plan is the default.

// TryRanking sets ranks[i] to the place of keys[i].
func TryRanking[K cmp.Ordered](p *Plan, ranks *stage.Ranks, keys []K) bool {
	return len(keys) <= stage.MaxRanked && rank(p, ranks, KeysOf(keys), true)
}

// Rank is [TryRanking] for up to stage.MaxRanked keys, whether or not that is fastest.
func Rank(p *Plan, ranks *stage.Ranks, keys Keys) { rank(p, ranks, keys, false) }

//go:noinline
func rank(p *Plan, ranks *stage.Ranks, keys Keys, mayDecline bool) bool {
	switch p = OrDefault(p); keys.width {
	case 3:
		return methodsOf[uint64](p).rank(&p.Options, ranks, raw.Slice[uint64](keys.bytes), keys.kind, mayDecline)
	case 2:
		return methodsOf[uint32](p).rank(&p.Options, ranks, raw.Slice[uint32](keys.bytes), keys.kind, mayDecline)
	case 1:
		return rankWidened(p, ranks, raw.Slice[uint16](keys.bytes), keys.kind, mayDecline)
	default:
		return rankWidened(p, ranks, keys.bytes, keys.kind, mayDecline)
	}
}

func (m *methods[W]) rank(o *Options, ranks *stage.Ranks, keys []W, kind order.Kind, mayDecline bool) bool {
	raw.AnnounceRead(keys)
	t := m.ties(o, kind)
	if mayDecline && (len(keys) > m.rankedKeys || len(keys) > uncheckedKeys && sample.InRuns(keys, t.Code)) {
		return false
	}
	if len(keys) > 0 {
		m.ranking.Rank(ranks, keys, t)
	}
	return true
}

// uncheckedKeys are ranked so quickly that it does not pay to look first whether they are sorted.
const uncheckedKeys = 32

func (m *methods[W]) isSorted(keys []W, t *order.Ties[W]) bool {
	return m.ranking.SortedPrefix(keys, t.Code) == len(keys)
}

func rankWidened[W uint8 | uint16](p *Plan, ranks *stage.Ranks, keys []W, kind order.Kind, mayDecline bool) bool {
	if mayDecline && len(keys) > methodsOf[W](p).rankedKeys {
		return false
	}
	words, flip := raw.NoEscape(new([stage.MaxRanked]uint32))[:len(keys)], order.CodeOf[W](kind).Flip
	for i, key := range keys {
		words[i] = uint32(key ^ flip)
	}
	return methodsOf[uint32](p).rank(&p.Options, ranks, words, order.Unsigned, mayDecline)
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
