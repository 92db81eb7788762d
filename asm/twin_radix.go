package asm

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// bucket is leaf.Digit.Of, in a form that compiles to a predictable branch.
func bucket(word, lo, span, scale uint64) uint64 {
	distance := word - lo
	if distance > span {
		if distance = span; word < lo {
			return 0
		}
	}
	digit, _ := bits.Mul64(distance, scale)
	return digit
}

func scatter[W order.Word](dst, src []W, cursors []uint32, lo, span W, scale uint64) {
	for _, w := range src {
		cursor := &cursors[bucket(uint64(w), uint64(lo), uint64(span), scale)]
		i := *cursor
		*cursor, dst[i] = i+1, w
	}
}

func digits[W order.Word](digits []uint16, counts []int, src []W, lo, span W, scale uint64) {
	for i, w := range src {
		digit := bucket(uint64(w), uint64(lo), uint64(span), scale)
		digits[i] = uint16(digit)
		counts[digit]++
	}
}

func classify[W order.Word](dst []W, labels []uint16, src, buffers []W, cursors [][2]uint32, block int,
	lo, span W, scale uint64,
) (blocks int) {
	for ; ; blocks++ {
		read, full := fillBuffer(buffers, src, cursors, uint64(lo), uint64(span), scale)
		if read < 0 {
			return blocks
		}
		cursor := &cursors[full]
		cursor[0] -= uint32(block)
		copy(dst[blocks*block:], buffers[cursor[0]:cursor[1]])
		labels[blocks], src = uint16(full), src[read:]
	}
}

// fillBuffer buffers words until a buffer is full, and returns how many it
// read, or -1 if src ran out first. On its own, it keeps its state in registers.
//
//go:noinline
func fillBuffer[W order.Word](buffers, src []W, cursors [][2]uint32, lo, span, scale uint64) (read int, full uint64) {
	for i, w := range src {
		digit := bucket(uint64(w), lo, span, scale)
		cursor := &cursors[digit]
		at := cursor[0]
		if cursor[0], buffers[at] = at+1, w; at+1 == cursor[1] {
			return i + 1, digit
		}
	}
	return -1, 0
}

func copyBlock[W order.Word](dst, src, _ []W) { copy(dst, src) }
