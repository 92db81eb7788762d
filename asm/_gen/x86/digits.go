package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// A cellFinder returns the cell of each word, in the low half of its lane.
type cellFinder func(words vector) vector

// A bucketFinder turns vectors of 32-bit cells into their fixed-point buckets.
type bucketFinder func(cells []vector)

// digits returns the routine that finds cells one way, and their buckets another.
func digits(cells func(variant, scalar) cellFinder, buckets func(variant, scalar) bucketFinder) func(variant) {
	return func(v variant) {
		v.digitLoop(cells(v, param("ruler")), buckets(v, param("segments")))
	}
}

// digitVectors are in flight at a time, to hide the latency of a search.
const digitVectors = 2

// digitLoop stores the digit of each word of src. Its last round overlaps the one before.
func (v variant) digitLoop(cellsOf cellFinder, toBuckets bucketFinder) {
	lanes := v.dwordLanes().lanes()
	round := digitVectors * lanes
	digits, src, last, i := base("digits"), base("src"), length("src"), zero()
	SUBQ(U8(round), last)

	Label("last")
	CMPQ(i, last)
	CMOVQGT(last, i)
	Label("round")
	var vectors []vector
	for j := range digitVectors {
		vectors = append(vectors, v.lowDwords(v.at(src, i).Offset(j*lanes*v.wordBytes), cellsOf))
	}
	toBuckets(vectors)
	// Packing works within 128 bits, and so leaves the 64-bit groups out of order.
	packed := v.op(VPACKUSDW, v.op(VPSRLD, U8(contract.FractionBits), vectors[1]), v.op(VPSRLD, U8(contract.FractionBits), vectors[0]))
	if v.avx512() {
		qwords := avx512(8, "")
		packed = v.op(VPERMQ, packed, v.load(qwords.words("Unpacked", func(lane int) int { return lane%4*2 + lane/4 })))
	} else {
		packed = v.op(VPERMQ, U8(0b11_01_10_00), packed)
	}
	v.move(packed, Mem{Base: digits, Index: i, Scale: 2})
	ADDQ(U8(round), i)
	CMPQ(i, last)
	JLE(LabelRef("round"))
	CMPQ(i, address(Mem{Base: last, Disp: round}))
	JNE(LabelRef("last"))
	end()
}

func (v variant) splatField(p scalar, offset int) vector {
	return v.op(byWidth(v, VPBROADCASTD, VPBROADCASTQ), Mem{Base: p, Disp: offset})
}

// clamper returns the function that puts words within a ruler's range, in comparable form.
func (v variant) clamper(ruler scalar) (clamp func(vector) vector, lo vector) {
	lo, hi := v.comparable(v.splatField(ruler, contract.RulerLo)), v.comparable(v.splatField(ruler, contract.RulerHi))
	return func(x vector) vector { return v.min(v.max(v.comparable(x), lo), hi) }, lo
}

func (v variant) wordCells(ruler scalar) cellFinder {
	clamp, lo := v.clamper(ruler)
	shift := v.splatField(ruler, contract.RulerShift)
	return func(x vector) vector { return v.shiftRight(v.sub(clamp(x), lo), shift) }
}

func (v variant) valueCells(ruler scalar) cellFinder {
	clamp, _ := v.clamper(ruler)
	c := code{
		v: v, negative: v.splatField(ruler, contract.RulerNegative),
		flip: v.splatField(ruler, contract.RulerFlip), offset: v.splatField(ruler, contract.RulerOffset),
	}.comparable()
	origin, scale := v.splatField(ruler, contract.RulerOrigin), v.splatField(ruler, contract.RulerScale)
	wholeNumbers := v.constant(contract.WholeNumbers(v.wordBytes))
	return func(x vector) vector {
		distance := v.op(byWidth(v, VSUBPS, VSUBPD), origin, c.decode(clamp(x)))
		cell := v.op(byWidth(v, VADDPS, VADDPD), wholeNumbers, v.op(byWidth(v, VMULPS, VMULPD), scale, distance))
		if v.wordBytes == 4 {
			return v.sub(cell, wholeNumbers)
		}
		return cell
	}
}

func (v variant) linearBuckets(segments scalar) bucketFinder {
	dwords := v.dwordLanes()
	shift, slope := dwords.splatField(segments, contract.SegmentShift), dwords.splatField(segments, contract.SegmentSlope)
	return func(cells []vector) {
		for i := range cells {
			cells[i] = v.op(VPMULLD, slope, dwords.shiftRight(cells[i], shift))
		}
	}
}

// quantileBuckets finds each cell's segment by a binary search in registers.
func (v variant) quantileBuckets(segments scalar) bucketFinder {
	dwords := v.dwordLanes()
	lookUp := func(row int, segment vector) vector {
		return v.op(VPERMD, Mem{Base: segments, Disp: row}, segment)
	}
	advance := func(segment, cells, start vector, step int) vector {
		if !v.avx512() {
			return dwords.add(segment, v.op(vex(VPANDN), dwords.constant(step), v.op(VPCMPGTD, cells, start)))
		}
		const notLess = 5
		reached := K()
		VPCMPD(U8(notLess), start, cells, reached)
		VPADDD(dwords.constant(step), segment, reached, segment)
		return segment
	}
	return func(cells []vector) {
		found, half := make([]vector, len(cells)), dwords.lanes()/2
		for i := range cells {
			found[i] = advance(v.load(dwords.constant(0)), cells[i], dwords.splatField(segments, contract.SegmentStart+4*half), half)
		}
		for step := half / 2; step > 0; step /= 2 {
			for i := range cells {
				found[i] = advance(found[i], cells[i], lookUp(contract.SegmentStart+4*step, found[i]), step)
			}
		}
		for i, segment := range found {
			steps := dwords.shiftRight(dwords.sub(cells[i], lookUp(contract.SegmentStart, segment)), lookUp(contract.SegmentShift, segment))
			cells[i] = dwords.add(v.op(VPMULLD, lookUp(contract.SegmentSlope, segment), steps), lookUp(contract.SegmentBase, segment))
		}
	}
}
