// Package leaf connects the drivers in sortkernels to the routines in asm.
//
// Routines states what each routine does and requires. Set meets those
// requirements for slices of any length, and keeps every call short, because
// the runtime cannot preempt assembly.
package leaf

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// GroupBytes is how much a partition reads from one side at a time. It is the
// same for every instruction set, so that all leave the same arrangement.
const GroupBytes = 256

// PartitionState lets a partition pause. It holds the words below, and from
// StateHeld on the keys that were set aside to make room.
type PartitionState = [StateHeld + 3*GroupBytes/8]uint64

// The words of a PartitionState. The first four count bytes.
const (
	StateReadLeft = iota
	StateReadRight
	StateWriteLeft
	StateGap    // between the two writing cursors; zero unless paused
	StateGroups // how many groups one call may read, at least 1
	StateHeld   = 8
)

// Routines is one instruction set's leaves for one word size. Negative, flip
// and offset are the fields of an order.Code; lo, span and scale of a Digit.
type Routines[W order.Word] struct {
	// Lanes is the number of words in a vector.
	Lanes int

	// Networks[i] sorts src into dst, which may be src itself, by each word^flip.
	// Lanes<<i <= len(src) <= 2*Lanes<<i.
	Networks []func(dst, src []W, flip W)

	// Partition moves the keys less than pivot to the front, and returns their
	// number, or -1 if it paused. The keys fill at least two groups.
	Partition func(keys []W, pivot W, state *PartitionState) int
	// PartitionCoded compares each key's encoding with pivot instead.
	PartitionCoded func(keys []W, pivot, negative, flip, offset W, state *PartitionState) int

	// Merge merges a and b into dst in rounds of MergeVectors vectors, until one
	// has less than a round left. It returns how many keys it took from each.
	Merge func(dst, a, b []W, negative, flip, offset W) (fromA, fromB int)

	// Scatter appends each word of src to its bucket in dst, at the bucket's
	// cursor. Each cursor+len(src) <= len(dst).
	Scatter func(dst, src []W, cursors []uint32, lo, span W, scale uint64)
	// Digits records the bucket of each word of src, which is not empty, and adds
	// one to that bucket's count.
	Digits func(digits []uint16, counts []int, src []W, lo, span W, scale uint64)
	// ScatterBy appends src[i] to dst at cursors[digits[i]], which must have room.
	ScatterBy func(dst, src []W, digits []uint16, cursors []int)
	// Classify appends each word of src to its bucket's buffer. A cursor is a
	// position in buffers and its buffer's end. A full buffer of block words,
	// a whole number of groups, is appended to dst and its bucket to labels.
	Classify func(dst []W, labels []uint16, src, buffers []W, cursors [][2]uint32, block int,
		lo, span W, scale uint64) (blocks int)

	// Count counts the copies of value in words, a whole number of groups.
	Count func(words []W, value W) int
	// CopyBlock copies src, a whole number of groups, and prefetches as much of next.
	CopyBlock func(dst, src, next []W)

	// These take at least one vector. Dst may be src itself.

	Bounds func(words []W) (lo, hi W)
	Encode func(dst, src []W, negative, flip, offset W) (lo, hi W)
	Decode func(words []W, negative, flip, offset W)
	Fill   func(words []W, value W)
	// Tie clamps each word to lo and hi, and adds one to those equal to zero.
	Tie func(words []W, lo, hi, zero W)

	// These take more than one vector, and return len(words) if they find nothing.

	// FindDescent finds the first key that encodes to less than the one before.
	FindDescent func(words []W, negative, flip, offset W) int
	// FindTie finds the first word that agrees with the one before under mask.
	FindTie func(words []W, mask W) int

	// These take 64 words of src for each element of marks, and at least one.

	// Mark sets bit i of marks if src[i]-lo <= span, and clears it otherwise.
	Mark func(marks []uint64, src []W, lo, span W)
	// Sift copies the words of src, in order, to marked or to others, and may
	// write to len(src) words of both. Marked may overlap src if it does not
	// start after it.
	Sift func(marked, others, src []W, marks []uint64)

	// These take a whole number of vectors, and at least one.

	// Remove copies the words other than value to dst, and may write to all of
	// dst[:len(src)]. Dst may overlap src if it does not start after it.
	Remove func(dst, src []W, value W) (kept int)
	// SwapReversed swaps a[i] and b[len(a)-1-i].
	SwapReversed func(a, b []W)
	// Pack sets dst[i] to (src[i]-lo)>>drop<<positionBits | (first+i).
	Pack func(dst []uint64, src []W, lo W, drop, positionBits, first uint64)
}

// MergeVectors is the size of one round of Routines.Merge.
const MergeVectors = 4

// registered holds the *Routines of every word size, by instruction set.
var registered [cpu.AVX512 + 1][]any

// Register records an instruction set's routines. It is for init functions.
func Register[W order.Word](isa cpu.ISA, r Routines[W]) {
	registered[isa] = append(registered[isa], &r)
}

// Lookup returns the routines registered for W and isa, or nil.
func Lookup[W order.Word](isa cpu.ISA) *Routines[W] {
	for _, r := range registered[isa] {
		if r, ok := r.(*Routines[W]); ok {
			return r
		}
	}
	return nil
}

// Best returns the widest instruction set that is both built in and usable.
func Best() cpu.ISA {
	isa := cpu.Best()
	for isa > cpu.Scalar && registered[isa] == nil {
		isa--
	}
	return isa
}

// A Digit cuts the words from Lo to Lo+Span into buckets of equal width. Words
// outside that range go to the first or the last bucket.
type Digit[W order.Word] struct {
	Lo, Span W
	Scale    uint64
}

// NewDigit returns the digit with 1 <= buckets <= hi-lo.
func NewDigit[W order.Word](lo, hi W, buckets int) Digit[W] {
	scale, _ := bits.Div64(uint64(buckets-1), math.MaxUint64, uint64(hi-lo))
	return Digit[W]{Lo: lo, Span: hi - lo, Scale: scale}
}

// Of returns the bucket of word.
func (d Digit[W]) Of(word W) int {
	bucket, _ := bits.Mul64(uint64(min(max(word, d.Lo)-d.Lo, d.Span)), d.Scale)
	return int(bucket)
}

// Start returns the least word of a bucket other than the first.
func (d Digit[W]) Start(bucket int) W {
	last, _ := bits.Div64(uint64(bucket-1), math.MaxUint64, d.Scale)
	return d.Lo + W(last) + 1
}

// Buckets returns the number of buckets.
func (d Digit[W]) Buckets() int { return d.Of(d.Lo+d.Span) + 1 }
