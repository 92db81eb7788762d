package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// maxHeight mirrors package stage's MaxHeight.
const maxHeight = 32

// columnHeights are the sizes of the column networks. Each vector of columns takes
// the least that its tallest fits. Closer steps would lose more to mispredicted
// branches than they save.
var columnHeights = []int{8, 12, 16, 20, 24, maxHeight}

// columnSorter holds the registers of the routine that sorts a stage.Matrix.
type columnSorter struct {
	variant
	file        *registerFile
	dst, cells  scalar // cells is in the row that is filled first
	rowStep     scalar // bytes to the next row, which is the one before
	heights     Mem    // of the present columns, 32 bits each
	wordHeights Mem    // the same, a word each
	bias        Mem
}

func (v variant) columns(symbol string) {
	v.begin(symbol, "func(dst, cells []W, cursors []uint32, stride int, bias W)")
	c := columnSorter{variant: v, file: v.registerFile(maxHeight), dst: base("dst"), cells: base("cells"), rowStep: param("stride")}
	c.heights, c.wordHeights, c.bias = v.locals(1), v.locals(1), v.locals(1)
	v.move(v.splat("bias"), c.bias)
	reciprocal := v.reciprocal(c.rowStep)
	SHLQ(U8(log2(v.wordBytes)), c.rowStep)
	lastRow := GP64()
	IMUL3Q(U8(maxHeight-1), c.rowStep, lastRow)
	ADDQ(lastRow, c.cells)
	NEGQ(c.rowStep)
	cursors, left := base("cursors"), length("cursors")

	Label("columns")
	c.findHeights(cursors, reciprocal)
	for _, height := range columnHeights[:len(columnHeights)-1] {
		taller := v.bits(c.tallerThan(height))
		TESTL(taller.As32(), taller.As32())
		JZ(LabelRef(fmt.Sprint("height", height)))
	}
	for _, height := range slices.Backward(columnHeights) {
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
	heights := dwords.sub(c.load(dwords.constant(maxHeight)), rows)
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
		const infinity = 0x7ff << 52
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
	rows := c.file.newRows(height, func(int) vector {
		x := c.loadRow(Mem{Base: place}, loaded)
		ADDQ(c.rowStep, place)
		loaded++
		return x
	})
	c.file.sortColumns(rows)

	var blocks []*matrix
	for len(rows) > 0 {
		n := min(1<<log2(len(rows)), c.lanes())
		placeBits := log2(n * c.lanes())
		block := c.file.matrix(rows[:n], bitRange(log2(n), placeBits))
		block.run(c.schedule(block.layout, placeBits, nil))
		blocks, rows = append(blocks, block), rows[n:]
	}

	vectors := make([]vector, len(blocks))
	for column := range c.lanes() {
		offset := 0
		for i, block := range blocks {
			partBytes := len(block.rows) * c.wordBytes
			parts := c.vectorBytes / partBytes
			if column%parts == 0 {
				vectors[i] = c.restore(block.sorted(column / parts))
			}
			c.storePart(vectors[i], column%parts, partBytes, Mem{Base: c.dst, Disp: offset})
			offset += partBytes
		}
		words := GP64()
		MOVL(c.heights.Offset(4*column), words.As32())
		LEAQ(c.at(c.dst, words), c.dst)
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
