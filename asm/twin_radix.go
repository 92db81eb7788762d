package asm

import (
	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/order"
)

func scatter[W order.Word](dst, src []W, cursors []uint32, lo, span W, scale uint64) {
	digit := leaf.Digit[W]{Lo: lo, Span: span, Scale: scale}
	for _, w := range src {
		cursor := &cursors[digit.Of(w)]
		i := *cursor
		dst[i], *cursor = w, i+1
	}
}

func classify[W order.Word](dst []W, labels []uint16, src, buffers []W, cursors [][2]uint32, block int,
	lo, span W, scale uint64,
) (blocks int) {
	digit := leaf.Digit[W]{Lo: lo, Span: span, Scale: scale}
	for _, w := range src {
		bucket := digit.Of(w)
		cursor := &cursors[bucket]
		i := cursor[0]
		buffers[i], cursor[0] = w, i+1
		if i+1 == cursor[1] {
			cursor[0] -= uint32(block)
			copy(dst[blocks*block:], buffers[cursor[0]:cursor[1]])
			labels[blocks] = uint16(bucket)
			blocks++
		}
	}
	return blocks
}

func copyBlock[W order.Word](dst, src, _ []W) { copy(dst, src) }
