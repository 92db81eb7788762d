package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// infinity is the bits of the float64 that pads a network of floats.
const infinity = 0x7ff << 52

// columnSorter holds the registers of the routine that sorts a stage.Matrix.
type columnSorter struct {
	variant
	file        *network.RegisterFile[vector]
	dst, cells  scalar // cells is in the row that is filled first
	rowStep     scalar // bytes to the next row, which is the one before
	heights     Mem    // of the present columns, 32 bits each
	wordHeights Mem    // the same, a word each
	bias        Mem
}

func (v variant) columns() {
	c := columnSorter{variant: v, file: v.machine().RegisterFile(contract.MaxHeight), dst: base("dst"), cells: base("cells"), rowStep: param("stride")}
	c.heights, c.wordHeights, c.bias = v.locals(1), v.locals(1), v.locals(1)
	v.move(v.splat("bias"), c.bias)
	reciprocal := v.reciprocal(c.rowStep)
	SHLQ(U8(log2(v.wordBytes)), c.rowStep)
	lastRow := GP64()
	IMUL3Q(U8(contract.MaxHeight-1), c.rowStep, lastRow)
	ADDQ(lastRow, c.cells)
	NEGQ(c.rowStep)
	cursors, left := base("cursors"), length("cursors")

	Label("columns")
	c.findHeights(cursors, reciprocal)
	for _, height := range network.Heights[:len(network.Heights)-1] {
		taller := v.bits(c.tallerThan(height))
		TESTL(taller.As32(), taller.As32())
		JZ(LabelRef(fmt.Sprint("height", height)))
	}
	for _, height := range slices.Backward(network.Heights) {
		Label(fmt.Sprint("height", height))
		c.sort(height)
		JMP(LabelRef("next"))
	}
	Label("next")
	ADDQ(U8(v.vectorBytes), c.cells)
	ADDQ(U8(4*v.lanes()), cursors)
	SUBQ(U8(v.lanes()), left)
	JNZ(LabelRef("columns"))
	end()
}

// reciprocal returns where 1/n is, as a float32 in every lane.
func (v variant) reciprocal(n scalar) Mem {
	x, one, place := XMM(), XMM(), v.locals(1)
	VMOVSS(v.floats("One", 1), one)
	VCVTSI2SSQ(n, one, x)
	VDIVSS(x, one, x)
	v.move(v.op(VBROADCASTSS, x), place)
	return place
}

// findHeights divides the cursors by the stride. Floats are exact enough: with a
// half added, no quotient is within 1/2^15 of a whole number.
func (c *columnSorter) findHeights(cursors scalar, reciprocal Mem) {
	dwords := c.dwordLanes()
	x := c.vector()
	if c.wordBytes == 4 {
		c.move(Mem{Base: cursors}, x)
	} else {
		VMOVDQU(Mem{Base: cursors}, c.lowHalf(x))
	}
	rows := c.op(VCVTTPS2DQ, c.op(VMULPS, reciprocal, c.op(VADDPS, c.floats("Halves", 0.5), c.op(VCVTDQ2PS, x))))
	heights := dwords.sub(c.load(dwords.constant(contract.MaxHeight)), rows)
	c.move(heights, c.heights)
	if c.wordBytes == 8 {
		heights = c.op(VPMOVZXDQ, c.lowHalf(heights))
	}
	c.move(heights, c.wordHeights)
}

func (c *columnSorter) tallerThan(height int) condition {
	taller := c.condition()
	byWidth(c.variant, VPCMPGTD, VPCMPGTQ)(c.constant(height), c.load(c.wordHeights), taller)
	return taller
}

// loadRow returns the words at a place, in comparable form. The lanes whose columns
// do not reach that row are padded with a word that none is greater than.
func (c *columnSorter) loadRow(place Mem, row int) vector {
	present := c.tallerThan(row)
	switch {
	case c.implementation == float:
		x := c.op(vex(VPAND), present, c.add(c.load(place), c.bias))
		return c.or(x, c.op(vex(VPANDN), c.constant(infinity), present))
	case c.avx512():
		x := c.load(c.constant(-1))
		byWidth(c.variant, VMOVDQU32, VMOVDQU64)(place, present, x)
		return x
	default:
		// The complement of a word is zero in the padding, and one exclusive or both
		// restores it and makes it comparable.
		greatest := 1<<(8*c.wordBytes-1) - 1
		complement := c.op(vex(VPANDN), present, c.load(place))
		return c.xor(complement, c.constant(greatest))
	}
}

func (c *columnSorter) restore(x vector) vector {
	if c.implementation == float {
		return c.sub(x, c.bias)
	}
	return c.comparable(x)
}

// sort sorts a vector of columns, transposes them in blocks, and stores each column
// over the padding of the one before.
func (c *columnSorter) sort(height int) {
	place, loaded := clone(c.cells), 0
	blocks := c.file.SortColumns(height, func(int) vector {
		x := c.loadRow(Mem{Base: place}, loaded)
		ADDQ(c.rowStep, place)
		loaded++
		return x
	})

	advance := func(column int) {
		words := GP64()
		MOVL(c.heights.Offset(4*column), words.As32())
		LEAQ(c.at(c.dst, words), c.dst)
	}
	c.storeColumns(blocks, c.restore, func(column int) Mem {
		if column > 0 {
			advance(column - 1)
		}
		return Mem{Base: c.dst}
	})
	advance(c.lanes() - 1)
}

// storeColumns stores each column in turn at its place, padding and all.
func (v variant) storeColumns(blocks []network.Block[vector], restore func(vector) vector, place func(column int) Mem) {
	vectors := make([]vector, len(blocks))
	for column := range v.lanes() {
		dst := place(column)
		for i, block := range blocks {
			partBytes := block.Rows * v.wordBytes
			parts := v.vectorBytes / partBytes
			if column%parts == 0 {
				vectors[i] = restore(block.Vector(column / parts))
			}
			v.storePart(vectors[i], column%parts, partBytes, dst)
			dst = dst.Offset(partBytes)
		}
	}
}

// storePart stores the i-th of the equal parts of x.
func (v variant) storePart(x vector, i, partBytes int, dst Mem) {
	switch {
	case partBytes == v.vectorBytes:
		v.move(x, dst)
	case partBytes == 32:
		VEXTRACTI64X4(U8(i), x, dst)
	case v.avx512():
		VEXTRACTI32X4(U8(i), x, dst)
	default:
		VEXTRACTI128(U8(i), x, dst)
	}
}
