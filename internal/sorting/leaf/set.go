package leaf

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// callWords bounds one call into assembly to well under a millisecond. The
// methods below halve longer slices by recursion, not in a loop, because a
// goroutine notices a pending garbage collection on entering a Go function.
const callWords = 1 << 16

// A Set runs the routines of one instruction set on slices of any length.
type Set[W order.Word] struct {
	wide, twin *Routines[W]
	networks   [16]func(dst, src []W, flip W) // by the bit length of len(src)-1
	maxSmall   int
}

// NewSet returns a Set of the twins and any wider routines, narrowest first.
func NewSet[W order.Word](twin *Routines[W], wider ...*Routines[W]) *Set[W] {
	s, networks := &Set[W]{twin: twin, wide: twin}, slices.Concat(twin.Networks[:1], twin.Networks)
	for _, r := range wider {
		// Narrower networks go on serving what fills no more than a vector.
		s.wide, networks = r, append(networks[:bits.Len(uint(r.Lanes))], r.Networks...)
	}
	s.maxSmall = 1 << (copy(s.networks[:], networks) - 1)
	return s
}

// SetFor returns the best routines for W that isa allows.
func SetFor[W order.Word](isa cpu.ISA) *Set[W] {
	var wider []*Routines[W]
	for level := cpu.Scalar + 1; level <= isa; level++ {
		if r := Lookup[W](level); r != nil {
			wider = append(wider, r)
		}
	}
	return NewSet(Lookup[W](cpu.Scalar), wider...)
}

// fit returns routines that can take n words.
func (s *Set[W]) fit(n int) *Routines[W] {
	if n <= s.wide.Lanes {
		return s.twin
	}
	return s.wide
}

// whole rounds n down to whole vectors.
func (s *Set[W]) whole(n int) int { return n &^ (s.wide.Lanes - 1) }

// MaxSmall returns the most words that SortSmall takes.
func (s *Set[W]) MaxSmall() int { return s.maxSmall }

// SortSmall sorts src into dst, which is as long, and may be src itself.
func (s *Set[W]) SortSmall(dst, src []W) {
	if n := len(src); n > 0 {
		s.networks[bits.Len(uint(n-1))](dst[:n], src, 0)
	}
}

// SortSmallKeys sorts from one to MaxSmall keys into the order of code.
func (s *Set[W]) SortSmallKeys(keys []W, code order.Code[W]) {
	network := s.networks[bits.Len(uint(len(keys)-1))]
	if !code.IsFloat() {
		network(keys, keys, code.Flip)
		return
	}
	r := s.fit(len(keys))
	r.Encode(keys, keys, code.Negative, code.Flip, code.Offset)
	network(keys, keys, 0)
	r.Decode(keys, code.Negative, code.Flip, code.Offset)
}

// Partition moves the keys that encode to less than pivot to the front, and
// returns their number. The arrangement is the same for every Set.
func (s *Set[W]) Partition(keys []W, pivot W, code order.Code[W], state *PartitionState) int {
	state[StateGap], state[StateGroups] = 0, uint64(callWords*raw.Size[W]()/GroupBytes)
	for {
		if left := s.resumePartition(keys, pivot, code, state); left >= 0 {
			return left
		}
	}
}

//go:noinline
func (s *Set[W]) resumePartition(keys []W, pivot W, code order.Code[W], state *PartitionState) int {
	r := s.wide
	if raw.Extent(keys) < 2*GroupBytes {
		r = s.twin
	}
	if code.IsIdentity() {
		return r.Partition(keys, pivot, state)
	}
	return r.PartitionCoded(keys, pivot, code.Negative, code.Flip, code.Offset, state)
}

// MergeRound returns how many keys Merge needs on both sides to go on.
func (s *Set[W]) MergeRound() int { return MergeVectors * s.wide.Lanes }

// Merge starts to merge a and b into dst, and returns how many keys it took
// from each. It takes some if both have at least MergeRound.
//
//go:noinline
func (s *Set[W]) Merge(dst, a, b []W, code order.Code[W]) (fromA, fromB int) {
	a, b = a[:min(len(a), callWords)], b[:min(len(b), callWords)]
	return s.wide.Merge(dst[:len(a)+len(b)], a, b, code.Negative, code.Flip, code.Offset)
}

// Scatter is Routines.Scatter.
func (s *Set[W]) Scatter(dst, src []W, cursors []uint32, d Digit[W]) {
	if half := len(src) / 2; len(src) > callWords {
		s.Scatter(dst, src[:half], cursors, d)
		s.Scatter(dst, src[half:], cursors, d)
		return
	}
	s.wide.Scatter(dst, src, cursors, d.Lo, d.Span, d.Scale)
}

// Digits is Routines.Digits, for a src of no more than a few thousand words.
func (s *Set[W]) Digits(digits []uint16, counts []int, src []W, d Digit[W]) {
	s.fit(len(src)).Digits(digits[:len(src)], counts[:d.Buckets()], src, d.Lo, d.Span, d.Scale)
}

// ScatterBy is Routines.ScatterBy.
func (s *Set[W]) ScatterBy(dst, src []W, digits []uint16, cursors []int) {
	if half := len(digits) / 2; len(digits) > callWords {
		s.ScatterBy(dst, src, digits[:half], cursors)
		s.ScatterBy(dst, src[half:], digits[half:], cursors)
		return
	}
	s.wide.ScatterBy(dst, src[:len(digits)], digits, cursors)
}

// Classify is Routines.Classify.
func (s *Set[W]) Classify(dst []W, labels []uint16, src, buffers []W, cursors [][2]uint32, block int, d Digit[W]) int {
	if half := len(src) / 2; len(src) > callWords {
		n := s.Classify(dst, labels, src[:half], buffers, cursors, block, d)
		return n + s.Classify(dst[n*block:], labels[n:], src[half:], buffers, cursors, block, d)
	}
	return s.wide.Classify(dst, labels, src, buffers, cursors, block, d.Lo, d.Span, d.Scale)
}

// Count counts the copies of value in no more than a few thousand words.
func (s *Set[W]) Count(words []W, value W) (copies int) {
	n := len(words) &^ (GroupBytes/raw.Size[W]() - 1)
	if n > 0 {
		copies = s.wide.Count(words[:n], value)
	}
	if n < len(words) {
		copies += s.twin.Count(words[n:], value)
	}
	return copies
}

// CopyBlock is Routines.CopyBlock.
func (s *Set[W]) CopyBlock(dst, src, next []W) { s.wide.CopyBlock(dst[:len(src)], src, next) }

// Bounds returns the least and the greatest of words, which is not empty.
func (s *Set[W]) Bounds(words []W) (lo, hi W) {
	if half := len(words) / 2; len(words) > callWords {
		lo, hi = s.Bounds(words[:half])
		lo2, hi2 := s.Bounds(words[half:])
		return min(lo, lo2), max(hi, hi2)
	}
	return s.fit(len(words)).Bounds(words)
}

// Encode encodes src, which is not empty, into dst, and returns dst's bounds.
func (s *Set[W]) Encode(dst, src []W, code order.Code[W]) (lo, hi W) {
	if half := len(src) / 2; len(src) > callWords {
		lo, hi = s.Encode(dst, src[:half], code)
		lo2, hi2 := s.Encode(dst[half:], src[half:], code)
		return min(lo, lo2), max(hi, hi2)
	}
	return s.fit(len(src)).Encode(dst[:len(src)], src, code.Negative, code.Flip, code.Offset)
}

// Decode turns words back into keys.
func (s *Set[W]) Decode(words []W, code order.Code[W]) {
	switch half := len(words) / 2; {
	case code.IsIdentity():
	case len(words) > callWords:
		s.Decode(words[:half], code)
		s.Decode(words[half:], code)
	default:
		s.fit(len(words)).Decode(words, code.Negative, code.Flip, code.Offset)
	}
}

// Tie turns the encodings of floats into their ranks.
func (s *Set[W]) Tie(words []W, t *order.Ties[W]) {
	if half := len(words) / 2; len(words) > callWords {
		s.Tie(words[:half], t)
		s.Tie(words[half:], t)
		return
	}
	s.fit(len(words)).Tie(words, t.Min, t.Max, t.Zero)
}

// Fill sets every word to value.
func (s *Set[W]) Fill(words []W, value W) {
	if half := len(words) / 2; len(words) > callWords {
		s.Fill(words[:half], value)
		s.Fill(words[half:], value)
		return
	}
	s.fit(len(words)).Fill(words, value)
}

// SortedPrefix returns how many of the first keys are in order.
func (s *Set[W]) SortedPrefix(keys []W, code order.Code[W]) int {
	if half := len(keys) / 2; len(keys) > callWords {
		if n := s.SortedPrefix(keys[:half+1], code); n <= half {
			return n
		}
		return half + s.SortedPrefix(keys[half:], code)
	}
	return s.fit(len(keys)).FindDescent(keys, code.Negative, code.Flip, code.Offset)
}

// FindTie is Routines.FindTie.
func (s *Set[W]) FindTie(words []W, mask W) int {
	if half := len(words) / 2; len(words) > callWords {
		if i := s.FindTie(words[:half+1], mask); i <= half {
			return i
		}
		return half + s.FindTie(words[half:], mask)
	}
	return s.fit(len(words)).FindTie(words, mask)
}

// Remove is Routines.Remove.
func (s *Set[W]) Remove(dst, src []W, value W) (kept int) {
	if half := len(src) / 2; len(src) > callWords {
		kept = s.Remove(dst, src[:half], value)
		return kept + s.Remove(dst[kept:], src[half:], value)
	}
	n := s.whole(len(src))
	if n > 0 {
		kept = s.wide.Remove(dst[:n], src[:n], value)
	}
	return kept + s.twin.Remove(dst[kept:], src[n:], value)
}

// Mark is Routines.Mark, for a src of no more than a few thousand words.
func (s *Set[W]) Mark(marks []uint64, src []W, lo, span W) {
	whole := len(src) / 64
	if whole > 0 {
		s.wide.Mark(marks[:whole], src[:64*whole], lo, span)
	}
	s.twin.Mark(marks[whole:], src[64*whole:], lo, span)
}

// Sift is Routines.Sift, and returns the number of marked words. The bits of
// marks beyond src must be clear.
func (s *Set[W]) Sift(marked, others, src []W, marks []uint64) (n int) {
	whole := len(src) / 64
	if half := whole / 2; len(src) > callWords {
		n = s.Sift(marked, others, src[:64*half], marks[:half])
		return n + s.Sift(marked[n:], others[64*half-n:], src[64*half:], marks[half:])
	}
	if whole > 0 {
		s.wide.Sift(marked[:64*whole], others[:64*whole], src[:64*whole], marks[:whole])
		n = CountMarks(marks[:whole])
	}
	s.twin.Sift(marked[n:], others[64*whole-n:], src[64*whole:], marks[whole:])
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
func (s *Set[W]) Reverse(words []W) {
	half := len(words) / 2
	s.swapReversed(words[:half], words[len(words)-half:])
}

func (s *Set[W]) swapReversed(a, b []W) {
	if half := len(a) / 2; len(a) > callWords {
		s.swapReversed(a[:half], b[len(b)-half:])
		s.swapReversed(a[half:], b[:len(b)-half])
		return
	}
	n := s.whole(len(a))
	if n > 0 {
		s.wide.SwapReversed(a[:n], b[len(b)-n:])
	}
	s.twin.SwapReversed(a[n:], b[:len(b)-n])
}

// Pack is Routines.Pack.
func (s *Set[W]) Pack(dst []uint64, src []W, lo W, drop, positionBits, first int) {
	if half := len(src) / 2; len(src) > callWords {
		s.Pack(dst, src[:half], lo, drop, positionBits, first)
		s.Pack(dst[half:], src[half:], lo, drop, positionBits, first+half)
		return
	}
	n := s.whole(len(src))
	if n > 0 {
		s.wide.Pack(dst[:n], src[:n], lo, uint64(drop), uint64(positionBits), uint64(first))
	}
	s.twin.Pack(dst[n:], src[n:], lo, uint64(drop), uint64(positionBits), uint64(first+n))
}
