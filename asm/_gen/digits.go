package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// These mirror package stage's Segments. The tests compare the routines with their
// twins, so they cannot drift.
const (
	digitsSignature = "func(digits []uint16, src []W, lo, hi W, shift uint64, segments *[4][16]uint32)"

	segmentStart = 0
	segmentShift = 64
	segmentSlope = 128
	segmentBase  = 192
	fractionBits = 19
)

// eachCell hands bucketOf the cells of src, a vector of 32-bit lanes at a time, and
// stores the fixed-point buckets that it returns. The last vector overlaps the one
// before it.
func (v variant) eachCell(bucketOf func(cells vector) vector) {
	dwords := v.dwordLanes()
	lo, hi, shift := v.comparable(v.splat("lo")), v.comparable(v.splat("hi")), v.splat("shift")
	digits, src, last, i := base("digits"), base("src"), length("src"), zero()
	SUBQ(U8(dwords.lanes()), last)

	Label("last")
	CMPQ(i, last)
	CMOVQGT(last, i)
	Label("cells")
	cells := v.narrow(v.at(src, i), func(x vector) vector {
		clamped := v.min(v.max(v.comparable(x), lo), hi)
		return v.shiftRight(v.sub(clamped, lo), shift)
	})
	buckets := v.op(VPSRLD, U8(fractionBits), bucketOf(cells))
	place := Mem{Base: digits, Index: i, Scale: 2}
	if v.avx512() {
		VPMOVDW(buckets, place)
	} else {
		upper := XMM()
		VEXTRACTI128(U8(1), buckets, upper)
		VPACKUSDW(upper, buckets.AsX(), upper)
		VMOVDQU(upper, place)
	}
	ADDQ(U8(dwords.lanes()), i)
	CMPQ(i, last)
	JLE(LabelRef("cells"))
	CMPQ(i, address(Mem{Base: last, Disp: dwords.lanes()}))
	JNE(LabelRef("last"))
	end()
}

func (v variant) linearDigits(symbol string) {
	v.begin(symbol, digitsSignature)
	segments := param("segments")
	shift := v.op(VPBROADCASTD, Mem{Base: segments, Disp: segmentShift})
	slope := v.op(VPBROADCASTD, Mem{Base: segments, Disp: segmentSlope})
	v.eachCell(func(cells vector) vector { return v.op(VPMULLD, slope, v.op(VPSRLVD, shift, cells)) })
}

// quantileDigits finds each cell's segment by a binary search in registers.
func (v variant) quantileDigits(symbol string) {
	v.begin(symbol, digitsSignature)
	dwords, segments := v.dwordLanes(), param("segments")
	lookUp := func(row int, segment vector) vector {
		return v.op(VPERMD, Mem{Base: segments, Disp: row}, segment)
	}
	v.eachCell(func(cells vector) vector {
		segment := v.load(dwords.constant(0))
		for step := dwords.lanes() / 2; step > 0; step /= 2 {
			start := lookUp(segmentStart+4*step, segment)
			if v.avx512() {
				const notLess = 5
				reached := K()
				VPCMPD(U8(notLess), start, cells, reached)
				VPADDD(dwords.constant(step), segment, reached, segment)
			} else {
				segment = dwords.add(segment, v.op(vex(VPANDN), dwords.constant(step), v.op(VPCMPGTD, cells, start)))
			}
		}
		steps := dwords.shiftRight(dwords.sub(cells, lookUp(segmentStart, segment)), lookUp(segmentShift, segment))
		return dwords.add(v.op(VPMULLD, lookUp(segmentSlope, segment), steps), lookUp(segmentBase, segment))
	})
}
