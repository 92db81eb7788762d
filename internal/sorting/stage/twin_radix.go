package stage

import "github.com/lanesort/lanesort/internal/sorting/order"

func linearDigits[W order.Word](digits []uint16, src []W, lo, hi W, shift uint64, segments *Segments) {
	digits = digits[:len(src)]
	stepShift, slope := shift+uint64(segments[segmentShift][0]), segments[segmentSlope][0]
	for i, w := range src {
		digits[i] = uint16(cellOf(w, lo, hi, stepShift) * slope >> fractionBits)
	}
}

func quantileDigits[W order.Word](digits []uint16, src []W, lo, hi W, shift uint64, segments *Segments) {
	digits = digits[:len(src)]
	for i, w := range src {
		digits[i] = bucketOf(cellOf(w, lo, hi, shift), segments)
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
