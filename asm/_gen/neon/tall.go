package main

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/network"
)

// turnRows in a turn of a loop have neighbours in up to eight blocks, and still fit the registers.
const turnRows = 16

// A tallSorter emits what a tall network does before and after the loops of package network.
type tallSorter struct {
	emitter
	loops network.Tall[vector, scalar]
}

// tall is the body of the tall network of one shape. Its matrix is on the stack, and so is
// the result until it is decoded.
func (e emitter) tall(shape network.TallShape) {
	mostBytes := shape.MostRows() * vectorBytes
	t := tallSorter{e, network.Tall[vector, scalar]{
		Control: &control{e: e}, TallShape: shape, Machine: e.machine(e.laneSwapper()),
		VectorBytes: vectorBytes, TurnRows: turnRows, Start: e.localArray(mostBytes),
	}}
	t.loops.End = t.matrixEnd()
	t.fillMatrix()
	lanes, result := t.loops.Sort(), e.localArray(mostBytes)
	t.transpose(result, lanes)
	e.withCode(func(c code) { e.transform(e.stream("dst"), e.from(result), e.length("src"), c.decode) })
}

// matrixEnd returns the end of the least matrix that holds src.
func (t tallSorter) matrixEnd() scalar {
	shape := t.loops.TallShape
	table := t.table(fmt.Sprint("blocksOf", shape.BlockRows), slices.Max(shape.Blocks), func(full int) byte { return byte(shape.BlocksAbove(full)) })
	full := t.compute("LSR", imm(log2(shape.BlockRows*t.lanes())), t.compute("SUB", imm(1), t.length("src")))
	return t.loops.Index(t.loops.Start, t.compute("MOVBU", element(table, full, 1)), t.loops.BlockBytes())
}

// fillMatrix pads the rows that src does not fill, and then encodes src over the start of them.
func (t tallSorter) fillMatrix() {
	n, greatest := t.length("src"), []vector{t.constant(-1)}
	padding := t.from(t.loops.Start).ahead(t.compute("BIC", imm(t.lanes()-1), n))
	t.whileBelow(padding.at, t.loops.End, func() { padding.write(greatest) })
	t.withCode(func(c code) { t.transformInto(t.from(t.loops.Start), t.stream("src"), n, c.encode) })
}

// transpose writes the columns to result, end to end.
func (t tallSorter) transpose(result scalar, lanes network.Lanes[vector]) {
	const turnSquares = 2 // fill a pair of stores for each column
	squareBytes, rows := t.lanes()*vectorBytes, t.loops.Steps(t.loops.Start, t.loops.End, vectorBytes)
	columns := []stream{t.from(result)}
	for len(columns) < t.lanes() {
		columns = append(columns, columns[len(columns)-1].ahead(rows))
	}
	squares := min(turnSquares, t.loops.BlockRows/t.lanes())
	t.loops.Loop("transpose", t.loops.Start, t.loops.End, squares*squareBytes, func(first scalar) {
		parts := make([][]vector, len(columns))
		for square := range squares {
			block := lanes.Transpose(t.lanes(), t.loops.RowsFrom(first, square*squareBytes, vectorBytes))
			for i := range parts {
				parts[i] = append(parts[i], block.Vector(i))
			}
		}
		for i, column := range columns {
			column.write(parts[i])
		}
	})
}
