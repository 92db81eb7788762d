package stage

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The methods here sort, with no branch on the keys.

// MaxSmall returns the most keys that SortSmall takes.
func (t *Table[W]) MaxSmall() int { return t.maxSmall }

// Network returns the network for n keys, from one to MaxSmall.
func (t *Table[W]) Network(n int) Network[W] { return t.wide.Networks[NetworkIndex(n)] }

// SortSmall sorts the keys of src into dst, which is as long, and may be src itself.
func (t *Table[W]) SortSmall(dst, src []W, code order.Code[W]) {
	if n := len(src); n > 0 {
		t.Network(n)(dst[:n], src, code.Negative, code.Flip, code.Offset)
	}
}

// SortSegments is Routines.SortSegments.
func (t *Table[W]) SortSegments(dst, keys []W, offsets []int, code order.Code[W]) (long uint64) {
	end := offsets[len(offsets)-1] + MaxSegmentWords
	return t.wide.SortSegments(dst[:end-offsets[0]], keys[:end], offsets, code.Negative, code.Flip, code.Offset)
}

// SortsByRank returns Routines.SortByRank32 and SortByRank64, for callers that cannot spare a call.
func (t *Table[W]) SortsByRank() [2]SortByRank[W] {
	return [2]SortByRank[W]{t.wide.SortByRank32, t.wide.SortByRank64}
}

// SortPairsByRank sorts from one to MaxRanked words stably, and moves a payload with them.
func SortPairsByRank[W order.Word, T Packed](t *Table[W], words []W, payload []T) {
	sort := t.wide.SortByRank32
	if raw.Size[T]() == 8 {
		sort = t.wide.SortByRank64
	}
	sort(words, raw.Slice[byte](payload[:len(words)]), 0, 0, 0, 0, 0, 0)
}

// Rank is Routines.Rank.
func (t *Table[W]) Rank(ranks *Ranks, keys []W, ties *order.Ties[W]) {
	t.wide.Rank(raw.NoEscape(ranks), keys, ties.Negative, ties.Flip, ties.Offset, ties.Min, ties.Max, ties.Zero)
}

// FitsFloats reports whether the words within a span can be compared as floats, which on some
// processors is faster.
func FitsFloats[W order.Word](span W) bool { return uint64(span) <= math.MaxUint64-2*FloatMargin }

// HasFloatNetwork reports whether n keys, up to MaxSmall, can be sorted as floats.
func (t *Table[W]) HasFloatNetwork(n int) bool {
	return t.wide.FloatNetworks[NetworkIndex(n)] != nil
}

// SortAsFloats is SortSmall for keys that have a float network, and whose words lie from lo on
// within a span that FitsFloats.
func (t *Table[W]) SortAsFloats(dst, src []W, code order.Code[W], lo W) {
	code = code.Plus(W(FloatMargin - uint64(lo)))
	t.wide.FloatNetworks[NetworkIndex(len(src))](dst[:len(src)], src, code.Negative, code.Flip, code.Offset)
}
