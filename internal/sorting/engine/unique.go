package engine

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Unique sorts keys, keeps the first of each run that ties, and zeroes the rest. It returns how many
// it has kept.
//
//go:noinline
func (p *Plan) Unique(keys Keys) int {
	switch keys.width {
	case 3:
		return unique(p, raw.Slice[uint64](keys.bytes), keys.kind, Sort64)
	case 2:
		return unique(p, raw.Slice[uint32](keys.bytes), keys.kind, Sort32)
	case 1:
		return unique(p, raw.Slice[uint16](keys.bytes), keys.kind, sort16)
	default:
		return unique(p, keys.bytes, keys.kind, sort8)
	}
}

// A sortFunc is Sort for one size of key.
type sortFunc[W order.Word] = func(p *Plan, keys []W, kind order.Kind)

func unique[W order.Word](p *Plan, keys []W, kind order.Kind, sort sortFunc[W]) int {
	m := methodsOf[W](p)
	method := m.alone.at(len(keys))
	if len(keys) > shortKeys {
		raw.AnnounceWrite(keys)
		keys = keys[:method.Thin(keys, m.orders[0][kind].Flip, p.MaxScratch)]
	}
	sort(p, keys, kind)
	kept := method.Stages.Compact(keys)
	if kind == order.Float && kept > 1 {
		kept = len(dropTies(keys[:kept], m.ties(&p.Options, kind)))
	}
	if kept < len(keys) {
		raw.Clear(keys[kept:])
	}
	return kept
}

// dropTies keeps the first zero and the first NaN of two or more sorted floats whose bits differ.
func dropTies[W order.Word](keys []W, t *order.Ties[W]) []W {
	if t.Encode(keys[len(keys)-2]) >= t.Max {
		keys = keys[:merge.CountBelow(keys, t.Max, t.Code)+1]
	}
	if i := merge.CountBelow(keys, t.Zero+1, t.Code); 0 < i && i < len(keys) && t.Encode(keys[i-1]) == t.Zero && t.Encode(keys[i]) == t.Zero+1 {
		keys = deleteRange(keys, i, i+1)
	}
	if len(keys) > 1 && t.Encode(keys[1]) <= t.Min {
		keys = deleteRange(keys, 1, merge.CountBelow(keys, t.Min+1, t.Code))
	}
	return keys
}

// deleteRange is slices.Delete, in steps between which the garbage collector can run.
func deleteRange[W order.Word](keys []W, from, to int) []W {
	raw.Move(keys[from:], keys[to:])
	return keys[:len(keys)-(to-from)]
}
