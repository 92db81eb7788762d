package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// offsetBytes is the size of an int.
const offsetBytes = 8

// A segmentSorter holds the registers of the routine that sorts segments, one in each lane.
type segmentSorter struct {
	variant
	file         *network.RegisterFile[vector]
	code         code
	keys, dst    scalar // the offsets count from both
	offsets      scalar
	minusLengths vector // of the present segments; negated, they can be compared with a constant in memory
}

// sortSegments is only for AVX2, whose vectors a block of four rows half fills.
func (v variant) sortSegments() {
	v.onlyMinMax = true
	s := segmentSorter{
		variant: v, file: v.machine().RegisterFile(contract.MaxSegmentWords), code: v.branchingCode().comparable().onStack(),
		keys: base("keys"), dst: base("dst"), offsets: base("offsets"),
	}
	first := s.start(0)
	NEGQ(first)
	LEAQ(v.at(s.dst, first), s.dst)
	done, allLong := zero(), zero()

	Label("segments")
	s.findLengths()
	long := s.longerThan(contract.MaxSegmentWords)
	shifted := GP64()
	SHLXQ(done, long, shifted)
	ORQ(shifted, allLong)
	for _, height := range network.SegmentHeights[:len(network.SegmentHeights)-1] {
		CMPQ(s.longerThan(height), long)
		JEQ(LabelRef(fmt.Sprint("height", height)))
	}
	for _, height := range slices.Backward(network.SegmentHeights) {
		Label(fmt.Sprint("height", height))
		s.sort(height)
		JMP(LabelRef("next"))
	}
	Label("next")
	ADDQ(U8(offsetBytes*v.lanes()), s.offsets)
	ADDQ(U8(v.lanes()), done)
	CMPQ(address(Mem{Base: done, Disp: 1}), argument(Param("offsets").Len()))
	JLT(LabelRef("segments"))
	Store(allLong, Return("long"))
	end()
}

// start loads the offset of a column's segment.
func (s *segmentSorter) start(column int) scalar {
	r := GP64()
	MOVQ(Mem{Base: s.offsets, Disp: column * offsetBytes}, r)
	return r
}

func (s *segmentSorter) findLengths() {
	differences := func(from int) vector {
		starts := Mem{Base: s.offsets, Disp: from}
		return s.inLanesOf(offsetBytes).sub(s.load(starts), starts.Offset(offsetBytes))
	}
	s.minusLengths = differences(0)
	if s.wordBytes < offsetBytes {
		const evenLanes, middleQuartersSwapped = 0x88, 0b11_01_10_00
		s.minusLengths = s.op(VPERMQ, U8(middleQuartersSwapped), s.op(VSHUFPS, U8(evenLanes), differences(s.vectorBytes), s.minusLengths))
	}
}

// endsBy returns all ones in the lanes whose segments have no more than so many words.
func (s *segmentSorter) endsBy(words int) vector {
	return s.op(byWidth(s.variant, VPCMPGTD, VPCMPGTQ), s.constant(-words-1), s.minusLengths)
}

// longerThan returns a bit for each segment that has more than so many words.
func (s *segmentSorter) longerThan(words int) scalar {
	bits := s.bits(s.endsBy(words))
	XORL(U32(1<<s.lanes()-1), bits.As32())
	return bits
}

func (s *segmentSorter) fetch(column, first, rows int) vector {
	place := func(column int) Mem { return s.at(s.keys, s.start(column)).Offset(first * s.wordBytes) }
	if rows == s.lanes() {
		return s.code.encode(s.load(place(column)))
	}
	x := s.vector()
	VINSERTI128(U8(1), place(column+1), s.inHalfVectors().load(place(column)).AsY(), x)
	return s.code.encode(x)
}

// padRow puts the greatest word in the lanes whose segments do not reach a row.
func (s *segmentSorter) padRow(x vector, row int) vector {
	if !s.lacksMin() {
		return s.or(x, s.endsBy(row))
	}
	padded := s.vector()
	VBLENDVPD(s.endsBy(row), s.constant(math.MaxInt64), x, padded)
	return padded
}

// sort sorts a vector of segments, and stores each over the padding of those before.
func (s *segmentSorter) sort(height int) {
	blocks := s.file.SortSegments(height, s.fetch, s.padRow)
	s.storeColumns(blocks, s.code.decode, func(column int) Mem { return s.at(s.dst, s.start(column)) })
}
