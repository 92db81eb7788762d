package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/network"
)

const (
	// turnRows in each turn of a loop fit the registers.
	turnRows = 8
	// gapRows between a matrix and its result keep their rows from sharing cache sets.
	gapRows = 6
)

// A tallSorter emits what a tall network does before and after the loops of package network.
type tallSorter struct {
	variant
	network.Tall[vector, scalar]
}

// tall is the body of the tall network of one shape. Its matrix is on the stack, and so is
// the result until it is decoded.
func (v variant) tall(shape network.TallShape) {
	v.onlyMinMax = true
	t := tallSorter{v, network.Tall[vector, scalar]{
		Control: control{v}, TallShape: shape, Machine: v.machine(),
		VectorBytes: v.vectorBytes, TurnRows: turnRows, Start: address(v.locals(2*shape.MostRows() + gapRows)),
	}}
	// An exchange needs its two rows and a temporary, or two with a blend. No constant is kept.
	t.Machine.Spare = 3
	if v.lacksMin() && v.implementation != float {
		t.Machine.Spare++
	}
	t.End = t.matrixEnd()
	t.fill()
	t.transpose(t.Sort())
	c := v.branchingCode().comparable()
	v.transformInto(base("dst"), t.result(), length("src"), func(x vector) vector { return c.decode(v.fromFloat(x)) })
}

// matrixEnd returns the end of the least matrix that holds src.
func (t tallSorter) matrixEnd() scalar {
	table := address(t.bytes(fmt.Sprint("Blocks", t.BlockRows), slices.Max(t.Blocks), t.BlocksAbove))
	size := address(Mem{Base: length("src"), Disp: -1})
	SHRQ(U8(log2(t.BlockRows*t.lanes())), size)
	MOVBQZX(Mem{Base: table, Index: size, Scale: 1}, size)
	SHLQ(U8(log2(t.BlockBytes())), size)
	ADDQ(t.Start, size)
	return size
}

func (t tallSorter) result() scalar {
	return address(Mem{Base: t.Start, Disp: (t.MostRows() + gapRows) * t.vectorBytes})
}

// fill encodes src into the matrix, and pads the rest.
func (t tallSorter) fill() {
	c, src, greatest := t.branchingCode().comparable(), base("src"), t.comparable(t.load(t.constant(-1)))
	if t.implementation == float {
		greatest = t.load(t.constant(infinity))
	}
	last, row := address(t.at(src, length("src")).Offset(-t.vectorBytes)), clone(t.Start)
	Label("fill")
	t.move(t.toFloat(c.encode(t.load(Mem{Base: src}))), Mem{Base: row})
	ADDQ(U8(t.vectorBytes), row)
	ADDQ(U8(t.vectorBytes), src)
	CMPQ(src, last)
	JCS(LabelRef("fill"))

	// The last vector overlaps the one before, and the lanes that it repeats become padding.
	x := t.toFloat(c.encode(t.load(Mem{Base: last})))
	SUBQ(src, last)
	t.move(t.pad(x, t.window(address(t.padding()), last, 0), greatest), Mem{Base: row})
	JMP(LabelRef("padded"))
	Label("pad")
	t.move(greatest, Mem{Base: row})
	Label("padded")
	ADDQ(U8(t.vectorBytes), row)
	CMPQ(row, t.End)
	JCS(LabelRef("pad"))
}

// leastNormal is the bits of the least float64 that a thread cannot be set to treat as zero.
const leastNormal = 1 << 52

// toFloat turns signed words into normal floats of the same order, if v compares those.
func (v variant) toFloat(word vector) vector {
	if v.implementation != float {
		return word
	}
	return v.add(v.flipMagnitudeIfNegative(word), v.constant(leastNormal))
}

// fromFloat is the inverse of toFloat.
func (v variant) fromFloat(x vector) vector {
	if v.implementation != float {
		return x
	}
	return v.flipMagnitudeIfNegative(v.sub(x, v.constant(leastNormal)))
}

func (v variant) flipMagnitudeIfNegative(x vector) vector {
	return v.xor(x, v.op(VPSRLQ, U8(1), v.negative(x)))
}

// transpose writes the columns to the result, end to end.
func (t tallSorter) transpose(lanes network.Lanes[vector]) {
	rows, dst, columnBytes := min(t.BlockRows, t.lanes()), t.result(), clone(t.End)
	SUBQ(t.Start, columnBytes)
	SHRQ(U8(log2(t.lanes())), columnBytes)
	partBytes := rows * t.wordBytes
	parts := t.vectorBytes / partBytes
	t.Loop("transpose", t.Start, t.End, rows*t.vectorBytes, func(first scalar) {
		block, column := lanes.Transpose(rows, t.RowsFrom(first, 0, t.vectorBytes)), clone(dst)
		for i := range rows {
			x := block.Vector(i)
			for part := range parts {
				t.storePart(x, part, partBytes, Mem{Base: column})
				ADDQ(columnBytes, column)
			}
		}
		ADDQ(U8(partBytes), dst)
	})
}
