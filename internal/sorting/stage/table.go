package stage

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// callWords bounds one call into assembly to well under a millisecond. The
// methods below halve longer slices by recursion, not in a loop, because a
// goroutine notices a pending garbage collection on entering a Go function.
const callWords = 1 << 16

// ChunkWords is how many words to take through several stages at a time, so that
// the later ones find them in the first-level cache.
const ChunkWords = 1024

// A Table runs one implementation of each stage, on slices of any length.
type Table[W order.Word] struct {
	wide, twin *Routines[W]
	networks   [16]Network[W] // by the bit length of len(src)-1
	maxSmall   int
}

// NewTable returns a target's table, with the chosen implementations from the list.
func NewTable[W order.Word](list []Implementation[W], best *target.Target, chosen []string) *Table[W] {
	twins := Twins[W]()
	t, networks := &Table[W]{twin: twins, wide: twins}, slices.Concat(twins.Networks[:1], twins.Networks)
	for _, level := range best.Chain() {
		if r := Assemble(list, level, chosen); r != nil {
			// Narrower networks go on serving what fills no more than a vector.
			t.wide, networks = r, append(networks[:bits.Len(uint(r.Lanes))], r.Networks...)
		}
	}
	t.maxSmall = 1 << (copy(t.networks[:], networks) - 1)
	return t
}

// fit returns routines that can take n words.
func (t *Table[W]) fit(n int) *Routines[W] {
	if n <= t.wide.Lanes {
		return t.twin
	}
	return t.wide
}

// whole rounds n down to whole vectors.
func (t *Table[W]) whole(n int) int { return n &^ (t.wide.Lanes - 1) }

// MaxSmall returns the most words that SortSmall takes.
func (t *Table[W]) MaxSmall() int { return t.maxSmall }

// SortSmall sorts src into dst, which is as long, and may be src itself.
func (t *Table[W]) SortSmall(dst, src []W) {
	if n := len(src); n > 0 {
		t.networks[bits.Len(uint(n-1))](dst[:n], src, 0)
	}
}

// SortSmallKeys sorts from one to MaxSmall keys into the order of code.
func (t *Table[W]) SortSmallKeys(keys []W, code order.Code[W]) {
	network := t.networks[bits.Len(uint(len(keys)-1))]
	if !code.IsFloat() {
		network(keys, keys, code.Flip)
		return
	}
	r := t.fit(len(keys))
	r.Encode(keys, keys, code.Negative, code.Flip, code.Offset)
	network(keys, keys, 0)
	r.Decode(keys, code.Negative, code.Flip, code.Offset)
}

// Partition moves the keys that encode to less than pivot to the front, and
// returns their number. The arrangement is the same for every Table.
func (t *Table[W]) Partition(keys []W, pivot W, code order.Code[W], state *PartitionState) int {
	state[StateGap], state[StateGroups] = 0, uint64(callWords*raw.Size[W]()/GroupBytes)
	if raw.Extent(keys) < 2*GroupBytes {
		return t.twin.PartitionCoded(keys, pivot, code.Negative, code.Flip, code.Offset, state)
	}
	for {
		var left int
		if code.IsIdentity() {
			left = t.wide.Partition(keys, pivot, state)
		} else {
			left = t.wide.PartitionCoded(keys, pivot, code.Negative, code.Flip, code.Offset, state)
		}
		if left >= 0 {
			return left
		}
		allowPreemption()
	}
}

// PartitionInto is Routines.PartitionInto, for no more words than fit in cache.
func (t *Table[W]) PartitionInto(dst, src []W, pivot W) int {
	if len(src) < 2*t.wide.Lanes {
		return t.twin.PartitionInto(dst, src, pivot)
	}
	return t.wide.PartitionInto(dst[:len(src)], src, pivot)
}

// allowPreemption has a prologue, in which the runtime can stop the goroutine. A
// function that calls nothing would have none.
//
//go:noinline
func allowPreemption() { doNothing() }

//go:noinline
func doNothing() {}

// MergeRound returns how many keys Merge needs on both sides to go on.
func (t *Table[W]) MergeRound() int { return MergeVectors * t.wide.Lanes }

// Merge starts to merge a and b into dst, and returns how many keys it took
// from each. It takes some if both have at least MergeRound.
//
//go:noinline
func (t *Table[W]) Merge(dst, a, b []W, code order.Code[W]) (fromA, fromB int) {
	a, b = a[:min(len(a), callWords)], b[:min(len(b), callWords)]
	return t.wide.Merge(dst[:len(a)+len(b)], a, b, code.Negative, code.Flip, code.Offset)
}

// MaxSegments returns the most segments that a Digit may have for Digits.
func (t *Table[W]) MaxSegments() int { return t.wide.MaxSegments }

// Digits sets digits[i] to the bucket of src[i], for no more than ChunkWords.
func (t *Table[W]) Digits(digits []uint16, src []W, d *Digit[W]) {
	r := t.wide
	if len(src) < minDigitWords {
		r = t.twin
	}
	var routine Digits[W]
	switch linear := d.count == 1; {
	case d.byValue && linear:
		routine = r.LinearValueDigits
	case d.byValue:
		routine = r.QuantileValueDigits
	case linear:
		routine = r.LinearDigits
	default:
		routine = r.QuantileDigits
	}
	routine(digits[:len(src)], src, &d.ruler, &d.segments)
}

// Scatter is Routines.Scatter.
func (t *Table[W]) Scatter(dst, src []W, digits []uint16, cursors []int) {
	if half := len(digits) / 2; len(digits) > callWords {
		t.Scatter(dst, src, digits[:half], cursors)
		t.Scatter(dst, src[half:], digits[half:], cursors)
		return
	}
	t.wide.Scatter(dst, src[:len(digits)], digits, cursors)
}

// ScatterPairs is Routines.ScatterPairs.
func (t *Table[W]) ScatterPairs(dst [][2]W, src, payload []W, digits []uint16, cursors []int) {
	if half := len(digits) / 2; len(digits) > callWords {
		t.ScatterPairs(dst, src, payload, digits[:half], cursors)
		t.ScatterPairs(dst, src[half:], payload[half:], digits[half:], cursors)
		return
	}
	t.wide.ScatterPairs(dst, src[:len(digits)], payload[:len(digits)], digits, cursors)
}

// ScatterBlocks is Routines.ScatterBlocks, for no more than ChunkWords.
func (t *Table[W]) ScatterBlocks(dst []W, labels []uint16, src []W, digits []uint16, buffers []W, cursors [][2]uint32, block int) int {
	return t.wide.ScatterBlocks(dst, labels, src, digits[:len(src)], buffers, cursors, block)
}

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

// Count counts the copies of value in no more than a few thousand words.
func (t *Table[W]) Count(words []W, value W) (copies int) {
	n := len(words) &^ (GroupBytes/raw.Size[W]() - 1)
	if n > 0 {
		copies = t.wide.Count(words[:n], value)
	}
	if n < len(words) {
		copies += t.twin.Count(words[n:], value)
	}
	return copies
}

// CopyBlock is Routines.CopyBlock.
func (t *Table[W]) CopyBlock(dst, src, next []W) { t.wide.CopyBlock(dst[:len(src)], src, next) }

// Bounds returns the least and the greatest of words, which is not empty.
func (t *Table[W]) Bounds(words []W) (lo, hi W) {
	if half := len(words) / 2; len(words) > callWords {
		lo, hi = t.Bounds(words[:half])
		lo2, hi2 := t.Bounds(words[half:])
		return min(lo, lo2), max(hi, hi2)
	}
	return t.fit(len(words)).Bounds(words)
}

// KeyBounds returns the least and the greatest word that integers encode to, of which
// there is at least one.
func (t *Table[W]) KeyBounds(keys []W, code order.Code[W]) (lo, hi W) {
	// Their bits compare as their words do, unless they have both signs.
	lo, hi = t.Bounds(keys)
	if lo, hi = code.Encode(lo), code.Encode(hi); lo <= hi {
		return lo, hi
	}
	for _, key := range keys {
		word := code.Encode(key)
		lo, hi = min(lo, word), max(hi, word)
	}
	return lo, hi
}

// Encode encodes src into dst, which may be src itself.
func (t *Table[W]) Encode(dst, src []W, code order.Code[W]) {
	if half := len(src) / 2; len(src) > callWords {
		t.Encode(dst, src[:half], code)
		t.Encode(dst[half:], src[half:], code)
		return
	}
	t.fit(len(src)).Encode(dst[:len(src)], src, code.Negative, code.Flip, code.Offset)
}

// Decode turns words back into keys.
func (t *Table[W]) Decode(words []W, code order.Code[W]) {
	if code.IsIdentity() {
		return
	}
	if half := len(words) / 2; len(words) > callWords {
		t.Decode(words[:half], code)
		t.Decode(words[half:], code)
		return
	}
	t.fit(len(words)).Decode(words, code.Negative, code.Flip, code.Offset)
}

// Tie gives one word to the floats that a stable sort ties, in no more than ChunkWords.
func (t *Table[W]) Tie(words []W, ties *order.Ties[W]) {
	if ties.IsFloat() {
		t.fit(len(words)).Tie(words, ties.Min, ties.Max, ties.Zero)
	}
}

// Fill sets every word to value.
func (t *Table[W]) Fill(words []W, value W) {
	if half := len(words) / 2; len(words) > callWords {
		t.Fill(words[:half], value)
		t.Fill(words[half:], value)
		return
	}
	t.fit(len(words)).Fill(words, value)
}

// SortedPrefix returns how many of the first keys are in order.
func (t *Table[W]) SortedPrefix(keys []W, code order.Code[W]) int {
	if half := len(keys) / 2; len(keys) > callWords {
		if n := t.SortedPrefix(keys[:half+1], code); n <= half {
			return n
		}
		return half + t.SortedPrefix(keys[half:], code)
	}
	return t.fit(len(keys)).FindDescent(keys, code.Negative, code.Flip, code.Offset)
}

// FindTie is Routines.FindTie.
func (t *Table[W]) FindTie(words []W, mask W) int {
	if half := len(words) / 2; len(words) > callWords {
		if i := t.FindTie(words[:half+1], mask); i <= half {
			return i
		}
		return half + t.FindTie(words[half:], mask)
	}
	return t.fit(len(words)).FindTie(words, mask)
}

// Remove is Routines.Remove.
func (t *Table[W]) Remove(dst, src []W, value W) (kept int) {
	if half := len(src) / 2; len(src) > callWords {
		kept = t.Remove(dst, src[:half], value)
		return kept + t.Remove(dst[kept:], src[half:], value)
	}
	n := t.whole(len(src))
	if n > 0 {
		kept = t.wide.Remove(dst[:n], src[:n], value)
	}
	return kept + t.twin.Remove(dst[kept:], src[n:], value)
}

// Mark is Routines.Mark, for a src of no more than a few thousand words.
func (t *Table[W]) Mark(marks []uint64, src []W, lo, span W) {
	whole := len(src) / 64
	if whole > 0 {
		t.wide.Mark(marks[:whole], src[:64*whole], lo, span)
	}
	t.twin.Mark(marks[whole:], src[64*whole:], lo, span)
}

// Sift is Routines.Sift, and returns the number of marked words. The bits of
// marks beyond src must be clear.
func (t *Table[W]) Sift(marked, others, src []W, marks []uint64) (n int) {
	whole := len(src) / 64
	if half := whole / 2; len(src) > callWords {
		n = t.Sift(marked, others, src[:64*half], marks[:half])
		return n + t.Sift(marked[n:], others[64*half-n:], src[64*half:], marks[half:])
	}
	if whole > 0 {
		t.wide.Sift(marked[:64*whole], others[:64*whole], src[:64*whole], marks[:whole])
		n = CountMarks(marks[:whole])
	}
	t.twin.Sift(marked[n:], others[64*whole-n:], src[64*whole:], marks[whole:])
	return n + CountMarks(marks[whole:])
}

// CountMarks returns the number of set bits.
func CountMarks(marks []uint64) (n int) {
	for _, mark := range marks {
		n += bits.OnesCount64(mark)
	}
	return n
}

// Reverse reverses words.
func (t *Table[W]) Reverse(words []W) {
	half := len(words) / 2
	t.swapReversed(words[:half], words[len(words)-half:])
}

func (t *Table[W]) swapReversed(a, b []W) {
	if half := len(a) / 2; len(a) > callWords {
		t.swapReversed(a[:half], b[len(b)-half:])
		t.swapReversed(a[half:], b[:len(b)-half])
		return
	}
	n := t.whole(len(a))
	if n > 0 {
		t.wide.SwapReversed(a[:n], b[len(b)-n:])
	}
	t.twin.SwapReversed(a[n:], b[:len(b)-n])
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
