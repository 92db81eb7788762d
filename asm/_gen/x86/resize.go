package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The routines here move words to lanes of half their size, and back. Each reads the vector
// that it writes last before any other, so that it may work in place.

// halfAt addresses element i of an array of half words.
func (v variant) halfAt(p, i scalar) Mem {
	return Mem{Base: p, Index: i, Scale: uint8(v.wordBytes / 2)}
}

// lowHalves returns the low halves of the words of a and then of b, whose high halves are zero.
func (v variant) lowHalves(a, b vector) vector {
	if v.wordBytes == 8 {
		return v.dwordLanes().everyOther(a, b, 0)
	}
	// The packing instructions take 16 bytes of each vector in turn.
	packed := v.op(bySize(v, VPACKUSWB, VPACKUSDW, nil), b, a)
	if v.avx512() {
		const quarters = 4
		qwords := v.inLanesOf(8)
		return v.op(VPERMQ, packed, v.load(qwords.words("Unpacking", func(lane int) int { return lane%quarters*2 + lane/quarters })))
	}
	return v.op(VPERMQ, U8(0b11_01_10_00), packed)
}

func (v variant) narrow() {
	c, halves, keys, last := v.code(), base("halves"), base("keys"), length("keys")
	halvesAt := func(i scalar) vector {
		return v.lowHalves(c.encode(v.load(v.at(keys, i))), c.encode(v.load(v.at(keys, i).Offset(v.vectorBytes))))
	}
	SUBQ(U8(2*v.lanes()), last)
	final, i := halvesAt(last), zero()
	JMP(LabelRef("test"))
	Label("vectors")
	v.move(halvesAt(i), v.halfAt(halves, i))
	ADDQ(U8(2*v.lanes()), i)
	Label("test")
	CMPQ(i, last)
	JLT(LabelRef("vectors"))
	v.move(final, v.halfAt(halves, last))
	end()
}

func (v variant) widen() {
	c, keys, halves, i := v.code(), base("keys"), base("halves"), length("keys")
	keysOf := func(place Mem) vector { return c.decode(v.op(bySize(v, VPMOVZXBW, VPMOVZXWD, VPMOVZXDQ), place)) }
	first := keysOf(Mem{Base: halves})
	SUBQ(U8(v.lanes()), i)
	Label("vector")
	v.move(keysOf(v.halfAt(halves, i)), v.at(keys, i))
	SUBQ(U8(v.lanes()), i)
	JGT(LabelRef("vector"))
	v.move(first, Mem{Base: keys})
	end()
}
