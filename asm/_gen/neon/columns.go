package main

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// reciprocalBits make a product with the reciprocal of the stride an exact quotient. That
// needs cursor*stride < 2^reciprocalBits, and both together have at most 33 bits.
const reciprocalBits = 40

const oneInEveryByte = 0x0101_0101_0101_0101

// A columnSorter holds the registers of the routine that sorts a stage.Matrix.
type columnSorter struct {
	emitter
	file       *network.RegisterFile[vector]
	dst, cells stream // cells is in the row that is filled first
	rowBytes   scalar
	rowNumbers scalar
	bias       vector

	heights     []scalar // of the present columns
	laneHeights vector   // the same, in every byte of a lane
}

func (e emitter) columns() {
	c := columnSorter{emitter: e, file: e.machine(nil).RegisterFile(contract.MaxHeight), dst: e.stream("dst"), cells: e.stream("cells")}
	stride, cursors, left := e.param("stride"), e.streamOf("cursors", 4), e.length("cursors")
	reciprocal := e.compute("ADD", imm(1), e.compute("UDIV", stride, e.number(1<<reciprocalBits)))
	c.rowBytes = e.compute("LSL", imm(log2(e.wordBytes)), stride)
	e.emit("ADD", e.compute("MUL", c.rowBytes, e.number(contract.MaxHeight-1)), c.cells.at)
	c.rowNumbers = e.rowNumbers()
	if e.implementation == float {
		c.bias = e.splatParam("bias")
	}

	e.repeat(left, e.lanes(), func() {
		e.byHeight(c.findHeights(cursors, reciprocal), network.Heights, c.sort)
		c.cells.skip(e.lanes())
		cursors.skip(e.lanes())
	})
	e.finish()
}

// byHeight emits sort for each of the heights, and a branch to the least that the tallest column fits.
func (e emitter) byHeight(tallest scalar, heights []int, sort func(height int)) {
	next, labels := e.newLabel("next"), map[int]label{}
	for _, height := range heights {
		labels[height] = e.newLabel(fmt.Sprint("height", height))
		if height < slices.Max(heights) {
			e.compare(tallest, imm(height))
			e.branch("BLE", labels[height])
		}
	}
	for _, height := range slices.Backward(heights) {
		e.place(labels[height])
		sort(height)
		e.branch("B", next)
	}
	e.place(next)
}

// findHeights works in general registers, which the networks leave idle.
func (c *columnSorter) findHeights(cursors stream, reciprocal scalar) (tallest scalar) {
	full, everyByte := c.number(contract.MaxHeight), c.number(oneInEveryByte)
	tallest, c.laneHeights = c.number(0), newVector()
	for column := range c.lanes() {
		scaled := c.compute("MUL", reciprocal, c.compute("MOVWU", at(cursors.at, 4*column)))
		height := c.compute("SUB", compose("%v>>%v", scaled, plain(reciprocalBits)), full)
		c.noteHeight(c.laneHeights, tallest, everyByte, column, height)
		c.heights = append(c.heights, height)
	}
	return tallest
}

// noteHeight puts a column's height in every byte of its lane, and raises tallest to it.
func (e emitter) noteHeight(laneHeights vector, tallest, everyByte scalar, column int, height scalar) {
	e.compare(height, tallest)
	e.emit("CSEL", literal("GT"), height, tallest, tallest)
	if bytes := e.compute("MUL", everyByte, height); column == 0 {
		e.emit("VDUP", bytes, laneHeights.as(e.wordBytes)) // so as not to wait for what the register held
	} else {
		e.emit("VMOV", bytes, laneHeights.lane(e.wordBytes, column))
	}
}

// loadRow returns the words at a place, with all ones in the lanes whose columns do not
// reach that row. As a float that is a NaN, which minMax takes for the greatest.
func (c *columnSorter) loadRow(place scalar, row int) vector {
	x := c.load(place, 0)
	if c.implementation == float {
		x = c.op(add, x, c.bias)
	}
	return c.padRow(x, row, c.rowNumbers, c.laneHeights)
}

// rowNumbers returns a table with each in every byte of a vector.
func (e emitter) rowNumbers() scalar {
	return e.table("rowNumbers", contract.MaxHeight*vectorBytes, func(i int) byte { return byte(i / vectorBytes) })
}

// padRow puts all ones in the lanes whose columns do not reach a row.
func (e emitter) padRow(x vector, row int, rowNumbers scalar, laneHeights vector) vector {
	return e.op(or, x, e.inLanesOf(1).op(notBelow, e.load(rowNumbers, row*vectorBytes), laneHeights))
}

// sort sorts a vector of columns, and stores each over the padding of the one before.
func (c *columnSorter) sort(height int) {
	place, loaded := c.cells.at, 0
	blocks := c.file.SortColumns(height, func(int) vector {
		if loaded > 0 {
			place = c.compute("SUB", c.rowBytes, place)
		}
		loaded++
		return c.loadRow(place, loaded-1)
	})
	// Every height is a whole number of vectors, so each block has one for each column.
	for column, words := range c.heights {
		c.storeEach(c.dst.at, len(blocks), func(i int) vector {
			x := blocks[i].Vector(column)
			if c.implementation == float {
				return c.op(subtract, x, c.bias)
			}
			return x
		})
		c.dst.skipBy(words)
	}
}
