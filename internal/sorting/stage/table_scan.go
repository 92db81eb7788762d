package stage

import (
	"bytes"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The methods here read or rewrite words in order.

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

// AllEqual reports whether words has only one value.
func (t *Table[W]) AllEqual(words []W) bool {
	const chunkWords = 4 * ChunkWords // so that the search ends soon after a difference
	for ; len(words) > chunkWords; words = words[chunkWords:] {
		if !t.allEqual(words[:chunkWords]) || words[0] != words[chunkWords] {
			return false
		}
	}
	return len(words) == 0 || t.allEqual(words)
}

func (t *Table[W]) allEqual(words []W) bool {
	if n := len(words) &^ (GroupBytes/raw.Size[W]() - 1); n > 0 && t.wide != t.twin {
		if t.wide.Count(words[:n], words[0]) < n {
			return false
		}
		words = words[n-1:]
	}
	// The runtime compares bytes in vectors on every architecture.
	return bytes.Equal(raw.Slice[byte](words[1:]), raw.Slice[byte](words[:len(words)-1]))
}

// Bounds returns the least and the greatest word that one or more keys encode to.
func (t *Table[W]) Bounds(keys []W, code order.Code[W]) (lo, hi W) {
	if half := len(keys) / 2; len(keys) > callWords {
		lo, hi = t.Bounds(keys[:half], code)
		lo2, hi2 := t.Bounds(keys[half:], code)
		return min(lo, lo2), max(hi, hi2)
	}
	return t.fit(len(keys)).Bounds(keys, code.Negative, code.Flip, code.Offset)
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
	t.fit(len(words)).Decode(words, words, code.Negative, code.Flip, code.Offset)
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

// Expand fills keys with so many copies of the key of each word from first on. The counts add up
// to their number.
func (t *Table[W]) Expand(keys []W, counts []uint32, first W, code order.Code[W]) {
	for len(keys) > 0 {
		values, written := t.wide.Expand(keys[:min(len(keys), callWords)], counts[:min(len(counts), callWords)], first, code.Negative, code.Flip, code.Offset)
		if keys = keys[written:]; len(keys) == 0 {
			return
		}
		// It has stopped at the end of a call, or near that of the keys.
		for counts[values] == 0 {
			values++
		}
		t.Fill(keys[:counts[values]], code.Decode(first+W(values)))
		keys, counts, first = keys[counts[values]:], counts[values+1:], first+W(values)+1
	}
}

// Mask clears the bits of each word that are clear in mask.
func (t *Table[W]) Mask(words []W, mask W) {
	if half := len(words) / 2; len(words) > callWords {
		t.Mask(words[:half], mask)
		t.Mask(words[half:], mask)
		return
	}
	t.fit(len(words)).Mask(words, mask)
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

// Compact moves one of each run of equal words to the front, and returns their number.
func (t *Table[W]) Compact(words []W) (kept int) {
	const worthVectors = 24 // fewer words take no longer than the calls
	// A search is faster than a copy, and often finds no tie.
	var tie int
	if len(words) < worthVectors {
		tie = findTie(words, ^W(0))
	} else {
		tie = t.FindTie(words, ^W(0))
	}
	if tie == len(words) {
		return tie
	}
	kept = tie - 1 + t.compact(words[tie-1:], words[tie-1:])
	words[kept] = words[len(words)-1]
	return kept + 1
}

func (t *Table[W]) compact(dst, src []W) (kept int) {
	if half := len(src) / 2; len(src) > callWords {
		kept = t.compact(dst, src[:half+1])
		return kept + t.compact(dst[kept:], src[half:])
	}
	n := t.whole(len(src) - 1)
	if n > 0 {
		kept = t.wide.Compact(dst[:n], src[:n+1])
	}
	return kept + compact(dst[kept:], src[n:])
}

// Mark is Routines.Mark, for a src of no more than a few thousand words.
func (t *Table[W]) Mark(marks []uint64, src []W, lo, span W) {
	whole := len(src) / MarkWords
	if whole > 0 {
		t.wide.Mark(marks[:whole], src[:MarkWords*whole], lo, span)
	}
	t.twin.Mark(marks[whole:], src[MarkWords*whole:], lo, span)
}

// Sift is Routines.Sift, and returns the number of marked words. The bits of
// marks beyond src must be clear.
func (t *Table[W]) Sift(marked, others, src []W, marks []uint64) (n int) {
	whole := len(src) / MarkWords
	if half := whole / 2; len(src) > callWords {
		n = t.Sift(marked, others, src[:MarkWords*half], marks[:half])
		return n + t.Sift(marked[n:], others[MarkWords*half-n:], src[MarkWords*half:], marks[half:])
	}
	if whole > 0 {
		t.wide.Sift(marked[:MarkWords*whole], others[:MarkWords*whole], src[:MarkWords*whole], marks[:whole])
		n = CountMarks(marks[:whole])
	}
	t.twin.Sift(marked[n:], others[MarkWords*whole-n:], src[MarkWords*whole:], marks[whole:])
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
