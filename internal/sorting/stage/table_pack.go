package stage

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The methods here change the size or the layout of words.

// Unzip is Routines.Unzip.
func (t *Table[W]) Unzip(keys, payload []W, src [][2]W) {
	if half := len(src) / 2; len(src) > callWords {
		t.Unzip(keys, payload, src[:half])
		t.Unzip(keys[half:], payload[half:], src[half:])
		return
	}
	n := t.whole(len(src))
	if n > 0 {
		t.wide.Unzip(keys[:n], payload[:n], src[:n])
	}
	t.twin.Unzip(keys[n:], payload[n:], src[n:])
}

// A Packing says how the leading bits of a word share another with its position.
type Packing[W order.Word] struct {
	Lo           W // is subtracted first
	Drop         int
	PositionBits int
}

// Pack64 is Routines.Pack64, for no more than ChunkWords.
func (t *Table[W]) Pack64(dst []uint64, src []W, p Packing[W], first int) {
	packWith(t.wide.Pack64, t.twin.Pack64, dst, src, p, first)
}

// Pack32 is Routines.Pack32, likewise.
func (t *Table[W]) Pack32(dst []uint32, src []W, p Packing[W], first int) {
	packWith(t.wide.Pack32, t.twin.Pack32, dst, src, p, first)
}

func packWith[P, W order.Word](wide, twin func([]P, []W, W, uint64, uint64, uint64), dst []P, src []W, p Packing[W], first int) {
	n := len(src) &^ (packWords - 1)
	if n > 0 {
		wide(dst[:n], src[:n], p.Lo, uint64(p.Drop), uint64(p.PositionBits), uint64(first))
	}
	twin(dst[n:], src[n:], p.Lo, uint64(p.Drop), uint64(p.PositionBits), uint64(first+n))
}

// Widen is Routines.Widen, for keys of 8 or 16 bits.
func Widen[N order.Word](t *Table[uint32], dst []uint32, src []N, flip N) {
	switch half := len(src) / 2; {
	case raw.Size[N]() != 2:
		widen(dst, src, uint32(flip))
	case len(src) > callWords:
		Widen(t, dst, src[:half], flip)
		Widen(t, dst[half:], src[half:], flip)
	default:
		t.fit(len(src)).Widen(dst[:len(src)], raw.Slice[uint16](src), uint32(flip))
	}
}

// Narrow is the inverse of Widen.
func Narrow[N order.Word](t *Table[uint32], dst []N, src []uint32, flip N) {
	switch half := len(src) / 2; {
	case raw.Size[N]() != 2:
		narrow(dst, src, uint32(flip))
	case len(src) > callWords:
		Narrow(t, dst, src[:half], flip)
		Narrow(t, dst[half:], src[half:], flip)
	default:
		t.fit(len(src)).Narrow(raw.Slice[uint16](dst[:len(src)]), src, uint32(flip))
	}
}
