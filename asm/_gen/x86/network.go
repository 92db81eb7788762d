package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// Network sorts between rows/2 and rows vectors' worth of words.
//
// It uses no masked loads or stores, which are slow on some CPUs and near
// unmapped pages. A row that would pass the end is moved back to end with the
// input. On loading, the lanes that it repeats become padding. On storing, it
// is rotated, and the rows before it then overwrite its other lanes.
func (v variant) Network(rows int) {
	flip := v.splat("flip")
	last := address(Mem{Index: length("src"), Base: zero(), Scale: uint8(v.wordBytes), Disp: -v.vectorBytes})
	offsetOf := func(i int) scalar {
		offset := GP64()
		MOVL(U32(i*v.vectorBytes), offset.As32())
		CMPQ(last, offset)
		CMOVQLT(last, offset)
		return offset
	}

	// Both tables are read as far before their last vector as the row moved.
	furthest := network.Rows[len(network.Rows)-1] / 2 * v.vectorBytes
	entries := (furthest + v.vectorBytes) / 4
	window := func(table, offset scalar, i int) Mem {
		return Mem{Base: table, Index: offset, Scale: 1, Disp: furthest - i*v.vectorBytes}
	}

	src := base("src")
	padding := address(v.dwords("Padding", entries, func(i int) int {
		if i < furthest/4 {
			return -1 // all ones, which no word is greater than
		}
		return 0
	}))
	result := v.machine().Sort(rows, func(i int) vector {
		if i < rows/2 {
			return v.comparable(v.xor(v.load(Mem{Base: src, Disp: i * v.vectorBytes}), flip))
		}
		offset := offsetOf(i)
		x := v.xor(v.load(Mem{Base: src, Index: offset, Scale: 1}), flip)
		return v.comparable(v.or(x, window(padding, offset, i)))
	})

	dst := base("dst")
	sorted := func(i int) vector { return v.xor(v.comparable(result(i)), flip) }
	rotations := address(v.dwords("Rotations", entries, func(i int) int { return i % (v.vectorBytes / 4) }))
	for i := rows - 1; i >= rows/2; i-- {
		offset := offsetOf(i)
		rotated := v.op(VPERMD, sorted(i), v.load(window(rotations, offset, i)))
		v.move(rotated, Mem{Base: dst, Index: offset, Scale: 1})
	}
	for i := range rows / 2 {
		v.move(sorted(i), Mem{Base: dst, Disp: i * v.vectorBytes})
	}
	end()
}

// merge compares the next words of a with those of b, reversed. The lesser of
// each pair are the least of them all, and form a bitonic run.
func (v variant) merge() {
	round := contract.MergeVectors * v.lanes()
	c := v.code().comparable()
	dst, a, b := base("dst"), base("a"), base("b")
	lastA, lastB := length("a"), length("b")
	SUBQ(U8(round), lastA)
	SUBQ(U8(round), lastB)
	i, j := zero(), zero()

	Label("round")
	CMPQ(i, lastA)
	JGT(LabelRef("done"))
	CMPQ(j, lastB)
	JGT(LabelRef("done"))
	fromB := zero()
	sorted := v.machine().SortBitonic(contract.MergeVectors, func(row int) vector {
		x := c.encode(v.load(v.at(a, i).Offset(row * v.vectorBytes)))
		y := c.encode(v.reverse(v.load(v.at(b, j).Offset((contract.MergeVectors - 1 - row) * v.vectorBytes))))
		ADDQ(popcount(v.bits(v.less(y, x))), fromB)
		return v.min(x, y)
	})
	for row := range contract.MergeVectors {
		v.move(c.decode(sorted(row)), Mem{Base: dst, Disp: row * v.vectorBytes})
	}
	ADDQ(U32(contract.MergeVectors*v.vectorBytes), dst)
	ADDQ(U8(round), i)
	SUBQ(fromB, i)
	ADDQ(fromB, j)
	JMP(LabelRef("round"))

	Label("done")
	Store(i, Return("fromA"))
	Store(j, Return("fromB"))
	end()
}
