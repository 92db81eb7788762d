package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// The routines here keep the order of the words that they pick.

func (v variant) remove() {
	v = v.arranging()
	value := v.splat("value")
	v.keepUnequal(length("src"), func(Mem) Op { return value })
}

func (v variant) compact() {
	v.arranging().keepUnequal(length("dst"), func(place Mem) Op { return place.Offset(v.wordBytes) })
}

// keepUnequal copies those of n words that differ from another, which is given for each place in src.
func (v variant) keepUnequal(n scalar, other func(place Mem) Op) {
	arrange, dst, src, kept := v.arranger(), base("dst"), base("src"), zero()
	v.eachWholeVector(n, func(i scalar) {
		PREFETCHT0(v.at(src, i).Offset(prefetchBytes))
		x := v.load(v.at(src, i))
		bits := v.bits(v.equal(x, other(v.at(src, i))))
		XORL(U32(1<<v.lanes()-1), bits.As32())
		v.move(arrange(x, v.maskOf(bits), bits), v.at(dst, kept))
		ADDQ(popcount(bits), kept)
	})
	Store(kept, Return("kept"))
	end()
}

// eachMark loops over the words of src that each element of marks stands
// for. Body gets each vector of them, and the number of its first word.
func (v variant) eachMark(before, after func(mark Mem), body func(x vector, first int)) {
	src, marks, n := base("src"), base("marks"), length("marks")
	Label("mark")
	before(Mem{Base: marks})
	for first := 0; first < contract.MarkWords; first += v.lanes() {
		at := Mem{Base: src, Disp: first * v.wordBytes}
		if at.Disp%cacheLine == 0 {
			PREFETCHT0(at.Offset(prefetchBytes))
		}
		body(v.load(at), first)
	}
	after(Mem{Base: marks})
	ADDQ(U32(contract.MarkWords*v.wordBytes), src)
	ADDQ(U8(8), marks)
	DECQ(n)
	JNZ(LabelRef("mark"))
}

func (v variant) mark() {
	lo, span, outside := v.comparable(v.splat("lo")), v.comparable(v.splat("span")), GP64()
	v.eachMark(
		func(Mem) { XORL(outside.As32(), outside.As32()) },
		func(mark Mem) {
			NOTQ(outside)
			MOVQ(outside, mark)
		},
		func(x vector, first int) {
			bits := v.bits(v.less(span, v.sub(x, lo)))
			SHLQ(U8(first), bits)
			ORQ(bits, outside)
		})
	end()
}

func (v variant) sift() {
	arrange, sides, mark := v.arranger(), []scalar{base("marked"), base("others")}, GP64()
	v.eachMark(func(m Mem) { MOVQ(m, mark) }, func(Mem) {}, func(x vector, _ int) {
		for _, side := range sides {
			bits := clone(mark)
			ANDL(U32(1<<v.lanes()-1), bits.As32())
			v.move(arrange(x, v.maskOf(bits), bits), Mem{Base: side})
			LEAQ(v.at(side, popcount(bits)), side)
			NOTQ(mark)
		}
		SHRQ(U8(v.lanes()), mark)
	})
	end()
}
