package stage

import (
	"math/bits"
	"sort"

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

// A Packed word has the leading bits of a key above its position.
type Packed interface{ uint32 | uint64 }

// A Packing says how the leading bits of a word share another with its position.
type Packing[W order.Word] struct {
	Lo           W // is subtracted first
	Drop         int
	PositionBits int
}

// PackingOf keeps as many bits of the words from lo to hi as fit above a position in a P.
func PackingOf[P Packed, W order.Word](lo, hi W, positionBits int) Packing[W] {
	room := 8*raw.Size[P]() - positionBits
	return Packing[W]{Lo: lo, Drop: max(bits.Len64(uint64(hi-lo))-room, 0), PositionBits: positionBits}
}

// TiedRun returns the range of sorted packed words whose leading bits are those of the i-th. Mask
// is that of a position.
func TiedRun[P Packed](words []P, mask P, i int) (from, to int) {
	const near = 16 // most runs end within so many words, which a loop finds sooner than a search
	least, greatest := words[i]&^mask, words[i]|mask
	from, to = i, i+1
	for from > max(i-near, 0) && words[from-1] >= least {
		from--
	}
	for to < min(i+near, len(words)) && words[to] <= greatest {
		to++
	}
	if from == i-near {
		from = sort.Search(from, func(j int) bool { return words[j] >= least })
	}
	if to == i+near {
		to += sort.Search(len(words)-to, func(j int) bool { return words[to+j] > greatest })
	}
	return from, to
}

// Pack64 is Routines.Pack64, for no more words than fit in cache.
func (t *Table[W]) Pack64(dst []uint64, src []W, p Packing[W], first int) {
	packWith(t.wide.Pack64, t.twin.Pack64, dst, src, p, first)
}

// Pack32 is Routines.Pack32, likewise.
func (t *Table[W]) Pack32(dst []uint32, src []W, p Packing[W], first int) {
	packWith(t.wide.Pack32, t.twin.Pack32, dst, src, p, first)
}

func packWith[P, W order.Word](wide, twin func([]P, []W, W, uint64, uint64, uint64), dst []P, src []W, p Packing[W], first int) {
	n, drop, positionBits := len(src), uint64(p.Drop), uint64(p.PositionBits)
	if n < packWords {
		twin(dst, src, p.Lo, drop, positionBits, uint64(first))
		return
	}
	// The last call overlaps the one before.
	whole, last := (n-1)&^(packWords-1), n-packWords
	if whole > 0 {
		wide(dst[:whole], src[:whole], p.Lo, drop, positionBits, uint64(first))
	}
	wide(dst[last:n], src[last:], p.Lo, drop, positionBits, uint64(first+last))
}

// GatherWords is Routines.Gather32 or Gather64.
func GatherWords[W order.Word, P Packed](t *Table[W], dst, src []W, words []P, mask P) {
	if half := len(words) / 2; len(words) > callWords {
		GatherWords(t, dst, src, words[:half], mask)
		GatherWords(t, dst[half:], src, words[half:], mask)
		return
	}
	n := len(words) &^ (gatherWords - 1)
	if n > 0 && raw.Size[P]() == 4 {
		t.wide.Gather32(dst[:n], src, raw.Slice[uint32](words[:n]), uint32(mask))
	} else if n > 0 {
		t.wide.Gather64(dst[:n], src, raw.Slice[uint64](words[:n]), uint64(mask))
	}
	Gather(dst[n:], src, words[n:], mask)
}

// GatherPairs is Routines.GatherPairs32 or GatherPairs64.
func GatherPairs[W order.Word, P Packed](t *Table[W], keys, payload []W, src [][2]W, words []P, mask P) {
	if half := len(words) / 2; len(words) > callWords {
		GatherPairs(t, keys, payload, src, words[:half], mask)
		GatherPairs(t, keys[half:], payload[half:], src, words[half:], mask)
		return
	}
	n := len(words) &^ (gatherWords - 1)
	if n > 0 && raw.Size[P]() == 4 {
		t.wide.GatherPairs32(keys[:n], payload[:n], src, raw.Slice[uint32](words[:n]), uint32(mask))
	} else if n > 0 {
		t.wide.GatherPairs64(keys[:n], payload[:n], src, raw.Slice[uint64](words[:n]), uint64(mask))
	}
	gatherPairs(keys[n:], payload[n:], src, words[n:], mask)
}

// Narrow encodes keys into words of half the size, which must hold them. Those take the first
// half of dst, which may be keys itself.
func (t *Table[W]) Narrow(dst, keys []W, code order.Code[W]) (halves []byte) {
	halves = raw.Slice[byte](dst)[:len(keys)*raw.Size[W]()/2]
	t.narrow(halves, keys, code)
	return halves
}

func (t *Table[W]) narrow(halves []byte, keys []W, code order.Code[W]) {
	if half := len(keys) / 2; len(keys) > callWords {
		t.narrow(halves, keys[:half], code)
		t.narrow(halves[half*raw.Size[W]()/2:], keys[half:], code)
		return
	}
	t.fit(len(keys)/2).Narrow(halves, keys, code.Negative, code.Flip, code.Offset)
}

// Widen decodes words of half the size into keys. They may lie at the start of the keys' memory.
func (t *Table[W]) Widen(keys []W, halves []byte, code order.Code[W]) {
	if half := len(keys) / 2; len(keys) > callWords {
		t.Widen(keys[half:], halves[half*raw.Size[W]()/2:], code)
		t.Widen(keys[:half], halves, code)
		return
	}
	t.fit(len(keys)/2).Widen(keys, halves, code.Negative, code.Flip, code.Offset)
}
