package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

const (
	// segments fill two registers a row. A lookup in four takes three times as long.
	segments = 8
	// digitLanes make one vector of digits.
	digitLanes = vectorBytes / 2
	// digitRound is two of those, which halves the cost of the loop.
	digitRound = 2 * digitLanes
)

// A finder holds its constants in registers, and maps a vector. One kind gives each word
// its cell, in the low half of its lane. The other gives each 32-bit cell its fixed-point bucket.
type finder func(e emitter, fields scalar) func(vector) vector

// digits returns the routine that finds cells one way, and their buckets another. Its last
// round overlaps the one before.
func digits(cells, buckets finder) func(emitter) {
	return func(e emitter) {
		cellOf, bucketOf := cells(e, e.param("ruler")), buckets(e.inLanesOf(4), e.param("segments"))
		dst, src, left := e.inLanesOf(2).stream("digits"), e.stream("src"), e.length("src")
		done, rounds := e.newLabel("done"), e.place(e.newLabel("rounds"))
		e.repeat(left, digitRound, func() {
			var found []vector
			for first := 0; first < digitRound; first += digitLanes {
				fixed := each(e.resize(each(src.peek(first, digitLanes/e.lanes()), cellOf), 4), bucketOf)
				x := e.inLanesOf(2).op(oddLanes, fixed[0], fixed[1]) // drops 16 bits of the fraction
				e.emit("VUSHR", imm(contract.FractionBits-16), x.as(2), x.as(2))
				found = append(found, x)
			}
			src.skip(digitRound)
			dst.write(found)
		})
		e.branch("CBZ", done, left)
		back := e.compute("SUB", imm(digitRound), left)
		src.skipBy(back)
		dst.skipBy(back)
		e.emit("MOVD", imm(digitRound), left)
		e.branch("B", rounds)
		e.place(done)
		e.finish()
	}
}

func (e emitter) field(p scalar, offset int) scalar { return e.loadWord(at(p, offset)) }

func (e emitter) splatField(p scalar, offset int) vector { return e.splat(e.field(p, offset)) }

func (e emitter) wordCells(ruler scalar) func(vector) vector {
	lo, drop := e.splatField(ruler, contract.RulerLo), e.rightBy(e.field(ruler, contract.RulerShift))
	span := e.op(subtract, e.splatField(ruler, contract.RulerHi), lo)
	return func(x vector) vector { return e.op(shift, e.min(e.op(excess, x, lo), span), drop) }
}

func (e emitter) valueCells(ruler scalar) func(vector) vector {
	field := func(offset int) vector { return e.splatField(ruler, offset) }
	c := e.floatCode(field(contract.RulerNegative), field(contract.RulerFlip), field(contract.RulerOffset))
	lo, hi, origin, scale := field(contract.RulerLo), field(contract.RulerHi), field(contract.RulerOrigin), field(contract.RulerScale)
	wholeNumbers := e.constant(contract.WholeNumbers(e.wordBytes))
	return func(x vector) vector {
		distance := e.op(floatSubtract, c.decode(e.min(e.max(x, lo), hi)), origin)
		cell := e.op(floatAdd, e.op(floatMultiply, distance, scale), wholeNumbers)
		if e.wordBytes == 4 {
			return e.op(subtract, cell, wholeNumbers)
		}
		return cell
	}
}

func (e emitter) linearBuckets(rows scalar) func(vector) vector {
	drop, slope := e.rightBy(e.field(rows, contract.SegmentShift)), e.splatField(rows, contract.SegmentSlope)
	return func(cells vector) vector { return e.op(multiply, e.op(shift, cells, drop), slope) }
}

// quantileBuckets finds each cell's segment by a binary search in registers. A lane holds
// a segment as the indexes of its four bytes in a row.
func (e emitter) quantileBuckets(rows scalar) func(vector) vector {
	const firstSegment, nextSegment = 0x03_02_01_00, 0x04_04_04_04
	row := func(offset int) []vector { return e.loadAll(rows, offset, segments/e.lanes()) }
	starts, drops, slopes, bases := row(contract.SegmentStart), row(contract.SegmentShift), row(contract.SegmentSlope), row(contract.SegmentBase)
	zero := e.constant(0)
	for _, drop := range drops {
		e.into(drop, subtract, zero, drop)
	}
	first, middle := e.constant(firstSegment), e.constant(firstSegment+segments/2*nextSegment)
	middleStart := e.lookUp(starts, middle)
	var steps []vector
	for step := segments / 4; step > 0; step /= 2 {
		steps = append(steps, e.constant(step*nextSegment))
	}

	return func(cells vector) vector {
		segment := e.op(notBelow, cells, middleStart)
		e.into(segment, pick, middle, first)
		for _, step := range steps {
			further := e.op(or, segment, step)
			e.into(segment, insert, further, e.op(notBelow, cells, e.lookUp(starts, further)))
		}
		distance := e.op(shift, e.op(subtract, cells, e.lookUp(starts, segment)), e.lookUp(drops, segment))
		bucket := e.lookUp(bases, segment)
		e.into(bucket, multiplyAdd, distance, e.lookUp(slopes, segment))
		return bucket
	}
}
