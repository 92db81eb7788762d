package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The routines here change the layout of words.

// lowDwords returns the low 32 bits of f of the words at src, as many as fill a vector.
func (v variant) lowDwords(src Mem, f func(vector) vector) vector {
	for offset := 0; offset < v.dwordLanes().lanes()*v.wordBytes; offset += cacheLine {
		PREFETCHT0(src.Offset(prefetchBytes + offset))
	}
	if v.wordBytes == 4 {
		return f(v.load(src))
	}
	return v.dwordLanes().everyOther(f(v.load(src)), f(v.load(src.Offset(v.vectorBytes))), 0)
}

// everyOther returns the even words of a and then of b, or if first is 1 the odd.
func (v variant) everyOther(a, b vector, first int) vector {
	if v.avx512() {
		name := [...]string{"EvenWords", "OddWords"}[first]
		x := v.load(v.words(name, func(lane int) int { return 2*lane + first }))
		byWidth(v, VPERMI2D, VPERMI2Q)(b, a, x)
		return x
	}
	var halves vector
	if v.wordBytes == 4 {
		halves = v.op(VSHUFPS, [...]U8{0b10_00_10_00, 0b11_01_11_01}[first], b, a)
	} else {
		halves = v.op([...]func(...Op){VPUNPCKLQDQ, VPUNPCKHQDQ}[first], b, a)
	}
	return v.op(VPERMQ, U8(0b11_01_10_00), halves)
}

func (v variant) unzip() {
	halves, src := []scalar{base("keys"), base("payload")}, base("src")
	v.eachWholeVector(length("src"), func(i scalar) {
		for offset := 0; offset < 2*v.vectorBytes; offset += cacheLine {
			PREFETCHT0(Mem{Base: src, Disp: prefetchBytes + offset})
		}
		a, b := v.load(Mem{Base: src}), v.load(Mem{Base: src, Disp: v.vectorBytes})
		for first, half := range halves {
			v.move(v.everyOther(a, b, first), v.at(half, i))
		}
		ADDQ(U32(2*v.vectorBytes), src)
	})
	end()
}

// packInto fills dst, a slice of v's words, with leading bits and positions.
func (v variant) packInto(leadingBits func(i scalar) vector) {
	positionBits, step := v.splat("positionBits"), v.load(v.constant(v.lanes()))
	positions := v.add(v.splat("first"), v.laneNumbers())
	dst := base("dst")
	v.eachWholeVector(length("src"), func(i scalar) {
		shifted := v.op(byWidth(v, VPSLLVD, VPSLLVQ), positionBits, leadingBits(i))
		v.move(v.or(shifted, positions), v.at(dst, i))
		byWidth(v, VPADDD, VPADDQ)(step, positions, positions)
	})
	end()
}

func (v variant) pack64() {
	wide := v.inLanesOf(8)
	src, lo, drop := base("src"), wide.splat("lo"), wide.splat("drop")
	wide.packInto(func(i scalar) vector {
		PREFETCHT0(v.at(src, i).Offset(prefetchBytes))
		var x vector
		if v.wordBytes == 4 {
			x = v.op(VPMOVZXDQ, v.at(src, i))
		} else {
			x = v.load(v.at(src, i))
		}
		return wide.shiftRight(wide.sub(x, lo), drop)
	})
}

func (v variant) pack32() {
	src, lo, drop := base("src"), v.splat("lo"), v.splat("drop")
	v.dwordLanes().packInto(func(i scalar) vector {
		return v.lowDwords(v.at(src, i), func(x vector) vector { return v.shiftRight(v.sub(x, lo), drop) })
	})
}
