// Package contract is what the emitters of all architectures must agree on with package
// stage: the signatures of its routines, the layout of their arguments, and the table that
// lists them.
package contract

import "slices"

// These mirror package stage's. The tests compare the routines with their twins, so they
// cannot drift, but for ChunkWords, which is only how far ahead a scatter prefetches.
const (
	GroupBytes       = 256
	ChunkWords       = 1024
	MaxHeight        = 32
	MaxSegmentWords  = 16
	MaxRanked        = 160
	MergeVectors     = 4
	ExpandSlackBytes = 64
	MarkWords        = 64
	GatherWords      = 4
	PackWords        = 16
	FractionBits     = 19
)

// The offsets in a stage.PartitionState, in bytes.
const (
	StateReadLeft  = 0
	StateReadRight = 8
	StateWriteLeft = 16
	StateGap       = 24
	StateGroups    = 32
	StateHeld      = 64
)

// The offsets in a stage.Ruler.
const (
	RulerLo = 8 * iota
	RulerHi
	RulerShift
	RulerNegative
	RulerFlip
	RulerOffset
	RulerOrigin
	RulerScale
)

// The offsets of the rows of a stage.Segments.
const (
	SegmentStart = 64 * iota
	SegmentShift
	SegmentSlope
	SegmentBase
)

// WholeNumbers returns the bits of the least float of a size that has no fraction. Adding
// it to another leaves a whole number in the low bits.
func WholeNumbers(floatBytes int) int {
	if floatBytes == 4 {
		return (127 + 23) << 23
	}
	return (1023 + 52) << 52
}

// Arrangement returns the order in which a partition leaves some words: first those whose
// bit is set in choice, and then the rest, reversed. A word is given as the numbers of its
// parts, which is how a shuffle takes it.
func Arrangement(choice, words, partsPerWord int) []byte {
	var front, back []byte
	for word := range words {
		var parts []byte
		for part := range partsPerWord {
			parts = append(parts, byte(word*partsPerWord+part))
		}
		if choice>>word&1 == 1 {
			front = append(front, parts...)
		} else {
			back = append(parts, back...)
		}
	}
	return slices.Concat(front, back)
}
