// Package stage is the steps that sorts are made of.
//
// [Routines] states the contract of each, and the twins here meet it in Go.
// Package asm has faster implementations. A [Table] holds one implementation of
// every stage, and runs it on slices of any length.
package stage

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// GroupBytes is how much a partition reads from one side at a time.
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

// MergeVectors is the size of one round of Routines.Merge.
const MergeVectors = 4

// ExpandSlackBytes is how much Routines.Expand writes at a time.
const ExpandSlackBytes = 64

// MarkWords is how many words an element of marks stands for, a bit each.
const MarkWords = 64

// A Network sorts a few keys from src into dst, which may be src itself.
type Network[W order.Word] = func(dst, src []W, negative, flip, offset W)

// NetworkIndex returns the place of the network for n keys, one or more. Each doubling of n has two.
func NetworkIndex(n int) int { return bits.Len(uint((n - 1) * (n - 1))) }

// MaxSegmentWords is the most that Routines.SortSegments takes. Longer segments fill the vectors of
// a network by themselves.
const MaxSegmentWords = 16

// SegmentGroup is the most segments that it sorts at a time, one in each lane.
const SegmentGroup = 8

// FloatMargin is how many words at each end have no normal float64 to stand for them.
const FloatMargin = 1 << 53

// MaxRanked is the most keys that are ranked. The time grows with the square of their number.
const MaxRanked = 160

// Ranks are the places of some keys in a stable sort.
type Ranks = [MaxRanked]uint8

// A SortByRank sorts from one to MaxRanked keys stably, and moves a payload of as many aligned
// words with them. The arguments after those are the fields of an order.Ties.
type SortByRank[W order.Word] = func(keys []W, payload []byte, negative, flip, offset, lo, hi, zero W)

// Digits sets digits[i] to the bucket of src[i], which has at least minDigitWords.
type Digits[W order.Word] = func(digits []uint16, src []W, ruler *Ruler, segments *Segments)

// Routines is the stages for one word size. They check no bounds. Negative, flip
// and offset are the fields of an order.Code.
type Routines[W order.Word] struct {
	// Lanes is the number of words in a vector.
	Lanes int

	// Networks are found by NetworkIndex. From some size on there is none.
	Networks [networkIndexes]Network[W]
	// FloatNetworks, where there are any, are faster. They compare words as floats, and so take
	// none that is within FloatMargin of the least or the greatest word.
	FloatNetworks [networkIndexes]Network[W]

	// SortByRank32 and SortByRank64 are for payloads of so many bits.
	SortByRank32, SortByRank64 SortByRank[W]
	// Rank only sets ranks[i] to the place that they would give keys[i].
	Rank func(ranks *Ranks, keys []W, negative, flip, offset, lo, hi, zero W)

	// Columns sorts the columns of a Matrix that have the given cursors, a positive
	// multiple of Lanes. It writes them end to end to dst, and may write MaxHeight
	// words more. The bias is zero.
	Columns func(dst, cells []W, cursors []uint32, stride int, bias W)
	// FloatColumns, if there is one, is a faster Columns for words that are the
	// bits of positive, normal floats once the bias is added.
	FloatColumns func(dst, cells []W, cursors []uint32, stride int, bias W)

	// SortSegments sorts the keys between each two offsets into dst, whose start stands for the first
	// offset. It leaves out the segments of more than MaxSegmentWords, and sets their bits in long.
	// There are from SegmentGroup to MarkWords segments, in whole groups, and under 2^31 keys in them.
	// Keys and dst must go on for MaxSegmentWords after the last. It may spoil the rest of dst.
	SortSegments func(dst, keys []W, offsets []int, negative, flip, offset W) (long uint64)

	// Partition moves the keys less than pivot to the front, and returns their
	// number, or -1 if it paused. The keys fill at least two groups. Every
	// implementation leaves the same arrangement.
	Partition func(keys []W, pivot W, state *PartitionState) int
	// PartitionCoded compares each key's encoding with pivot instead.
	PartitionCoded func(keys []W, pivot, negative, flip, offset W, state *PartitionState) int
	// PartitionInto is a faster Partition from src, of at least two steps, to dst. Each
	// implementation leaves the sides in an arrangement of its own.
	PartitionInto func(dst, src []W, pivot W) int

	// Merge merges a and b into dst in rounds of MergeVectors vectors, until one
	// has less than a round left. It returns how many keys it took from each.
	Merge func(dst, a, b []W, negative, flip, offset W) (fromA, fromB int)

	// These are for a Digit of one segment or several, by word or by value.
	LinearDigits, QuantileDigits           Digits[W]
	LinearValueDigits, QuantileValueDigits Digits[W]
	// MaxSegments is the most that they take.
	MaxSegments int

	// These move src[i] to the bucket digits[i], and keep the order within each.

	// Scatter appends to dst at the bucket's cursor, which must have room.
	Scatter func(dst, src []W, digits []uint16, cursors []int)
	// ScatterPairs is Scatter of src[i] and payload[i], side by side.
	ScatterPairs func(dst [][2]W, src, payload []W, digits []uint16, cursors []int)
	// ScatterColumns adds to the columns of a Matrix. What a full column cannot take
	// goes to spill, which must have room. It also prefetches as much of next.
	ScatterColumns func(cells, src []W, digits []uint16, cursors []uint32, stride int, spill, next []W) (spilled int)
	// ScatterBlocks appends to the bucket's buffer. A cursor is a position in buffers
	// and its buffer's end. A full buffer of block words, a whole number of groups,
	// is appended to dst and its bucket to labels.
	ScatterBlocks func(dst []W, labels []uint16, src []W, digits []uint16, buffers []W, cursors [][2]uint32, block int) (blocks int)

	// Expand writes so many copies of the key of each word from first on, given one count or more.
	// It stops before the copies that would leave less than ExpandSlackBytes of dst, and may spoil
	// what follows those that it has written.
	Expand func(dst []W, counts []uint32, first, negative, flip, offset W) (values, written int)

	// Count counts the copies of value in words, a whole number of groups.
	Count func(words []W, value W) int
	// CopyBlock copies src, a whole number of groups, and prefetches as much of next.
	CopyBlock func(dst, src, next []W)

	// These take at least one vector. Dst may be src itself.

	Bounds func(keys []W, negative, flip, offset W) (lo, hi W)
	Encode func(dst, src []W, negative, flip, offset W)
	Decode func(dst, src []W, negative, flip, offset W)
	Fill   func(words []W, value W)
	Mask   func(words []W, mask W)
	// Tie clamps each word to lo and hi, and adds one to those equal to zero.
	Tie func(words []W, lo, hi, zero W)

	// These take at least two vectors of keys, whose words fit in half as many bits. The halves
	// may overlap the keys, if they do not start after them.

	// Narrow encodes the keys into words of half the size, and Widen decodes those.
	Narrow func(halves []byte, keys []W, negative, flip, offset W)
	Widen  func(keys []W, halves []byte, negative, flip, offset W)

	// These take more than one vector, and return len(words) if they find nothing.

	// FindDescent finds the first key that encodes to less than the one before.
	FindDescent func(words []W, negative, flip, offset W) int
	// FindTie finds the first word that agrees with the one before under mask.
	FindTie func(words []W, mask W) int

	// These take MarkWords of src for each element of marks, and at least one.

	// Mark sets bit i of marks if src[i]-lo <= span, and clears it otherwise.
	Mark func(marks []uint64, src []W, lo, span W)
	// Sift copies the words of src, in order, to marked or to others, and may
	// write to len(src) words of both. Marked may overlap src if it does not
	// start after it.
	Sift func(marked, others, src []W, marks []uint64)

	// These take a whole number of steps, and at least one.

	// Remove copies the words other than value to dst, and may write to all of
	// dst[:len(src)]. Dst may overlap src if it does not start after it.
	Remove func(dst, src []W, value W) (kept int)
	// Compact is like Remove, and copies the words that differ from the next. Src has one more than
	// dst, which is only compared.
	Compact func(dst, src []W) (kept int)
	// SwapReversed swaps a[i] and b[len(a)-1-i].
	SwapReversed func(a, b []W)
	// Unzip sets keys[i] and payload[i] to the halves of src[i].
	Unzip func(keys, payload []W, src [][2]W)

	// These take a whole number of gatherWords, and at least that many.

	// The gathers set dst[i] to src[words[i]&mask].
	Gather32 func(dst, src []W, words []uint32, mask uint32)
	Gather64 func(dst, src []W, words []uint64, mask uint64)
	// These set keys[i] and payload[i] to the halves of that.
	GatherPairs32 func(keys, payload []W, src [][2]W, words []uint32, mask uint32)
	GatherPairs64 func(keys, payload []W, src [][2]W, words []uint64, mask uint64)

	// These take a whole number of packWords, and at least that many.

	// Pack64 sets dst[i] to (src[i]-lo)>>drop<<positionBits | (first+i), which must fit.
	Pack64 func(dst []uint64, src []W, lo W, drop, positionBits, first uint64)
	// Pack32 is the same into shorter words.
	Pack32 func(dst []uint32, src []W, lo W, drop, positionBits, first uint64)
}

// Step returns how many words the routines that shuffle them take at a time: a vector, but
// at least the four that NEON arranges by one lookup.
func (r *Routines[W]) Step() int { return max(r.Lanes, 4) }

const (
	networkIndexes = 2*13 + 1 // up to 256 of the widest vectors, of 16-bit words
	gatherWords    = 4        // hide the cost of a loop
	packWords      = 16       // the 32-bit lanes of the widest vector
	minDigitWords  = 32       // and its 16-bit lanes
)
