package stage

import "github.com/lanesort/lanesort/internal/sorting/order"

func linearDigits[W order.Word](digits []uint16, src []W, ruler *Ruler, segments *Segments) {
	digits = digits[:len(src)]
	lo, hi := W(ruler[rulerLo]), W(ruler[rulerHi])
	shift, slope := ruler[rulerShift]+uint64(segments[segmentShift][0]), uint64(segments[segmentSlope][0])
	for i, w := range src {
		steps := uint64(min(max(w, lo), hi)-lo) >> (shift & 63)
		digits[i] = uint16(steps * slope >> fractionBits)
	}
}

func quantileDigits[W order.Word](digits []uint16, src []W, ruler *Ruler, segments *Segments) {
	digits = digits[:len(src)]
	for i, w := range src {
		digits[i] = bucketOf(wordCell(w, ruler), segments)
	}
}

func valueDigits[W order.Word](digits []uint16, src []W, ruler *Ruler, segments *Segments) {
	digits = digits[:len(src)]
	isLinear := segments[segmentStart][1] == unusedStart
	for i, w := range src {
		if cell := valueCell(w, ruler); isLinear {
			digits[i] = bucketIn(0, cell, segments)
		} else {
			digits[i] = bucketOf(cell, segments)
		}
	}
}

// Scatter is the twin of Routines.Scatter, for elements of any type.
func Scatter[T any](dst, src []T, digits []uint16, cursors []int) {
	src = src[:len(digits)]
	for i, digit := range digits {
		at := cursors[digit]
		dst[at], cursors[digit] = src[i], at+1
	}
}

func scatterPairs[W order.Word](dst [][2]W, src, payload []W, digits []uint16, cursors []int) {
	src, payload = src[:len(digits)], payload[:len(digits)]
	for i, digit := range digits {
		at := cursors[digit]
		dst[at], cursors[digit] = [2]W{src[i], payload[i]}, at+1
	}
}

func unzip[W order.Word](keys, payload []W, src [][2]W) {
	keys, payload = keys[:len(src)], payload[:len(src)]
	for i := range src {
		keys[i], payload[i] = src[i][0], src[i][1]
	}
}

func scatterColumns[W order.Word](cells, src []W, digits []uint16, cursors []uint32, stride int, spill, _ []W) (spilled int) {
	src = src[:len(digits)]
	for i, digit := range digits {
		if at := int(cursors[digit]) - stride; at >= 0 {
			cells[at], cursors[digit] = src[i], uint32(at)
		} else {
			spill[spilled] = src[i]
			spilled++
		}
	}
	return spilled
}

func scatterBlocks[W order.Word](dst []W, labels []uint16, src []W, digits []uint16, buffers []W, cursors [][2]uint32, block int) (blocks int) {
	for ; ; blocks++ {
		last := fillBuffer(buffers, src, digits, cursors)
		if last < 0 {
			return blocks
		}
		cursor := &cursors[digits[last]]
		cursor[0] -= uint32(block)
		copy(dst[blocks*block:], buffers[cursor[0]:cursor[1]])
		labels[blocks], src, digits = digits[last], src[last+1:], digits[last+1:]
	}
}

// fillBuffer buffers words up to one that fills its buffer, and returns its index,
// or -1 if there is none. On its own, it keeps its state in registers.
//
//go:noinline
func fillBuffer[W order.Word](buffers, src []W, digits []uint16, cursors [][2]uint32) int {
	src = src[:len(digits)]
	for i, digit := range digits {
		cursor := &cursors[digit]
		at := cursor[0]
		cursor[0], buffers[at] = at+1, src[i]
		if at+1 == cursor[1] {
			return i
		}
	}
	return -1
}

func copyBlock[W order.Word](dst, src, _ []W) { copy(dst, src) }
