package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// The gathers move one word at a time, since vector gathers are microcoded on AMD's
// processors and on most of Intel's. They are in assembly to be free of bounds checks.

// gatherLoop calls move with the index of each packed word, and the position in it.
func gatherLoop(packedBytes int, move func(i scalar, offset int, position scalar)) {
	packed := variant{wordBytes: packedBytes}
	words, n, mask, i := base("words"), length("words"), param("mask"), zero()
	Label("words")
	for offset := range contract.GatherWords {
		position := GP64()
		byWidth(packed, MOVL, MOVQ)(packed.at(words, i).Offset(offset*packedBytes), byWidth(packed, position.As32(), position.As64()))
		ANDQ(mask, position)
		move(i, offset, position)
	}
	ADDQ(U8(contract.GatherWords), i)
	CMPQ(i, n)
	JLT(LabelRef("words"))
	RET()
}

func gather(packedBytes int) func(variant) {
	return func(v variant) {
		dst, src := base("dst"), base("src")
		gatherLoop(packedBytes, func(i scalar, offset int, position scalar) {
			v.copyWord(v.at(src, position), v.at(dst, i).Offset(offset*v.wordBytes))
		})
	}
}

func gatherPairs(packedBytes int) func(variant) {
	return func(v variant) {
		halves, src := []scalar{base("keys"), base("payload")}, base("src")
		gatherLoop(packedBytes, func(i scalar, offset int, position scalar) {
			ADDQ(position, position)
			for half, dst := range halves {
				v.copyWord(v.at(src, position).Offset(half*v.wordBytes), v.at(dst, i).Offset(offset*v.wordBytes))
			}
		})
	}
}
