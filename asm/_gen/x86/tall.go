package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/network"
)

const (
	// leastTurnRows in each turn of a loop hide the cost of the loop itself.
	leastTurnRows = 8
	// gapRows between a matrix and its result keep their rows from sharing cache sets.
	gapRows = 6
)

// A tallSorter emits the loops of a tall network. Package network has their bodies.
type tallSorter struct {
	variant
	network.TallShape
	vectors    network.Machine[vector]
	start, end scalar // of the matrix
}

// tall is the body of the tall network of one shape. Its matrix is on the stack, and so is
// the result until it is decoded.
func (v variant) tall(shape network.TallShape) {
	v.onlyMinMax = true
	t := tallSorter{variant: v, TallShape: shape, vectors: v.machine(), start: address(v.locals(2*shape.MostRows() + gapRows))}
	// An exchange needs its two rows and a temporary, or two with a blend. No constant is kept.
	t.vectors.Spare = 3
	if v.lacksMin() && v.implementation != float {
		t.vectors.Spare++
	}
	t.end = t.matrixEnd()
	lanes := t.vectors.LaneMerges()

	t.fill()
	t.sortBlocks()
	t.mergeBlocks()
	t.mergeLanes(lanes.Merges)
	t.transpose(lanes)
	c := v.branchingCode().comparable()
	v.transformInto(base("dst"), t.result(), length("src"), func(x vector) vector { return c.decode(v.fromFloat(x)) })
}

func (t tallSorter) blockBytes() int { return t.BlockRows * t.vectorBytes }

// rowsAt returns the rows at the places that a function gives.
func (t tallSorter) rowsAt(place func(row int) Mem) network.Stack[vector] {
	return network.Stack[vector]{
		Store: func(row int, x vector) { t.move(x, place(row)) },
		Load:  func(row int) vector { return t.load(place(row)) },
	}
}

func (t tallSorter) rowsFrom(first Mem, strideBytes int) network.Stack[vector] {
	return t.rowsAt(func(row int) Mem { return first.Offset(row * strideBytes) })
}

// loop calls body with each address from one up to another, of which there is at least one.
func loop(name string, from, to scalar, stepBytes int, body func(p Mem)) {
	p := clone(from)
	Label(name)
	body(Mem{Base: p})
	ADDQ(U32(stepBytes), p)
	CMPQ(p, to)
	JCS(LabelRef(name))
}

// switchOn runs the body for the one of some values that x has.
func switchOn(name string, x scalar, values []int, body func(name string, value int)) {
	label := func(value int) string { return fmt.Sprint(name, value) }
	for _, value := range values[1:] {
		CMPQ(x, U8(value))
		JEQ(LabelRef(label(value)))
	}
	for _, value := range values {
		Label(label(value))
		body(label(value)+"Loop", value)
		JMP(LabelRef(name + "Done"))
	}
	Label(name + "Done")
}

// matrixEnd returns the end of the least matrix that holds src.
func (t tallSorter) matrixEnd() scalar {
	table := address(t.bytes(fmt.Sprint("Blocks", t.BlockRows), slices.Max(t.Blocks), func(fullBlocks int) int {
		i, _ := slices.BinarySearch(t.Blocks, fullBlocks+1)
		return t.Blocks[i]
	}))
	size := address(Mem{Base: length("src"), Disp: -1})
	SHRQ(U8(log2(t.BlockRows*t.lanes())), size)
	MOVBQZX(Mem{Base: table, Index: size, Scale: 1}, size)
	SHLQ(U8(log2(t.blockBytes())), size)
	ADDQ(t.start, size)
	return size
}

func (t tallSorter) result() scalar {
	return address(Mem{Base: t.start, Disp: (t.MostRows() + gapRows) * t.vectorBytes})
}

// fill encodes src into the matrix, and pads the rest.
func (t tallSorter) fill() {
	c, src, greatest := t.branchingCode().comparable(), base("src"), t.comparable(t.load(t.constant(-1)))
	if t.implementation == float {
		greatest = t.load(t.constant(infinity))
	}
	last, row := address(t.at(src, length("src")).Offset(-t.vectorBytes)), clone(t.start)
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
	CMPQ(row, t.end)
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

func (t tallSorter) sortBlocks() {
	loop("sortBlock", t.start, t.end, t.blockBytes(), func(block Mem) { t.vectors.SortRows(t.BlockRows, t.rowsFrom(block, t.vectorBytes)) })
}

func (t tallSorter) cleanBlocks(name string, from, to scalar) {
	loop(name, from, to, t.blockBytes(), func(block Mem) { t.vectors.CleanRows(t.BlockRows, t.rowsFrom(block, t.vectorBytes)) })
}

// blocksBetween returns how many blocks lie between two addresses.
func (t tallSorter) blocksBetween(from, to scalar) scalar {
	n := clone(to)
	SUBQ(from, n)
	SHRQ(U8(log2(t.blockBytes())), n)
	return n
}

// rowsPerTurn returns how many rows of each of some blocks one turn of a loop takes.
func rowsPerTurn(blocks int) int { return max(leastTurnRows/(2*network.FirstRun(blocks)), 1) }

// mergeBlocks merges runs of blocks, two by two, until there is one.
func (t tallSorter) mergeBlocks() {
	runBytes, first := GP64(), GP64()
	MOVQ(U32(t.blockBytes()), runBytes)
	Label("mergeLevel")
	MOVQ(t.start, first)

	Label("mergeRuns")
	last := address(Mem{Base: first, Index: runBytes, Scale: 2})
	CMPQ(last, t.end)
	CMOVQHI(t.end, last)
	mirrored, firstEnd := address(Mem{Base: first, Disp: t.blockBytes() - t.vectorBytes}), address(Mem{Base: first, Disp: t.blockBytes()})
	switchOn("merge", t.blocksBetween(first, last), t.RunBlocks(), func(name string, blocks int) {
		turnBytes := rowsPerTurn(blocks) * t.vectorBytes
		loop(name, first, firstEnd, turnBytes, func(row Mem) {
			for offset := 0; offset < turnBytes; offset += t.vectorBytes {
				t.vectors.MergeRows(blocks, t.rowsAt(func(block int) Mem {
					if block < network.FirstRun(blocks) {
						return row.Offset(block*t.blockBytes() + offset)
					}
					return Mem{Base: mirrored, Disp: block*t.blockBytes() - offset}
				}))
			}
			SUBQ(U32(turnBytes), mirrored)
		})
	})
	t.cleanBlocks("cleanRun", first, last)

	hasSecondRun := func(label string) {
		CMPQ(address(Mem{Base: first, Index: runBytes, Scale: 1}), t.end)
		JCS(LabelRef(label))
	}
	MOVQ(last, first)
	hasSecondRun("mergeRuns")
	MOVQ(t.start, first)
	ADDQ(runBytes, runBytes)
	hasSecondRun("mergeLevel")
}

// mergeLanes merges runs of columns, two by two, until there is one.
func (t tallSorter) mergeLanes(merges []network.LaneMerge[vector]) {
	var levels []int
	for level := range merges {
		levels = append(levels, level)
	}
	level, blocks, firstEnd := zero(), t.blocksBetween(t.start, t.end), address(Mem{Base: t.start, Disp: t.blockBytes()})

	Label("laneLevel")
	mirrored := clone(t.end)
	switchOn("lanes", level, levels, func(name string, level int) {
		turnBytes := leastTurnRows / 2 * t.vectorBytes
		loop(name, t.start, mirrored, turnBytes, func(row Mem) {
			for offset := 0; offset < turnBytes; offset += t.vectorBytes {
				upper, lower := row.Offset(offset), Mem{Base: mirrored, Disp: -t.vectorBytes - offset}
				a, b := merges[level](t.load(upper), t.load(lower))
				t.move(a, upper)
				t.move(b, lower)
			}
			SUBQ(U32(turnBytes), mirrored)
		})
	})
	switchOn("across", blocks, t.Blocks, func(name string, blocks int) {
		turnBytes := rowsPerTurn(blocks) * t.vectorBytes
		loop(name, t.start, firstEnd, turnBytes, func(row Mem) {
			for offset := 0; offset < turnBytes; offset += t.vectorBytes {
				t.vectors.CleanRows(blocks, t.rowsFrom(row.Offset(offset), t.blockBytes()))
			}
		})
	})
	t.cleanBlocks("cleanBlock", t.start, t.end)
	INCQ(level)
	CMPQ(level, U8(len(merges)))
	JLT(LabelRef("laneLevel"))
}

// transpose writes the columns to the result, end to end.
func (t tallSorter) transpose(lanes network.Lanes[vector]) {
	rows, dst, columnBytes := min(t.BlockRows, t.lanes()), t.result(), clone(t.end)
	SUBQ(t.start, columnBytes)
	SHRQ(U8(log2(t.lanes())), columnBytes)
	partBytes := rows * t.wordBytes
	parts := t.vectorBytes / partBytes
	loop("transpose", t.start, t.end, rows*t.vectorBytes, func(first Mem) {
		block, column := lanes.Transpose(rows, t.rowsFrom(first, t.vectorBytes)), clone(dst)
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
