package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/network"
)

// control is network.Control.
type control struct{ v variant }

func (control) Number(n int) scalar {
	if n == 0 {
		return zero()
	}
	p := GP64()
	MOVQ(U32(n), p)
	return p
}

func (control) Copy(p scalar) scalar              { return clone(p) }
func (control) Offset(p scalar, bytes int) scalar { return address(Mem{Base: p, Disp: bytes}) }

func (control) Index(p, i scalar, scale int) scalar {
	return address(Mem{Base: p, Index: i, Scale: uint8(scale)})
}

func (control) Steps(from, to scalar, stepBytes int) scalar {
	n := clone(to)
	SUBQ(from, n)
	SHRQ(U8(log2(stepBytes)), n)
	return n
}

func (control) Set(p, value scalar) { MOVQ(value, p) }
func (control) Double(p scalar)     { ADDQ(p, p) }

func (control) Advance(p scalar, bytes int) {
	if bytes < 0 {
		SUBQ(U32(-bytes), p)
	} else {
		ADDQ(U32(bytes), p)
	}
}

func (control) Limit(p, most scalar) {
	CMPQ(p, most)
	CMOVQHI(most, p)
}

func (control) Label(name string) { Label(name) }
func (control) Jump(label string) { JMP(LabelRef(label)) }

func (control) JumpIfBelow(label string, p, end scalar) {
	CMPQ(p, end)
	JCS(LabelRef(label))
}

func (control) JumpIfIs(label string, p scalar, n int) {
	CMPQ(p, U8(n))
	JEQ(LabelRef(label))
}

func (control) CountUpTo(label string, p scalar, n int) {
	INCQ(p)
	CMPQ(p, U8(n))
	JLT(LabelRef(label))
}

func (c control) Rows(place func(row int) (scalar, int)) network.Stack[vector] {
	at := func(row int) Mem {
		p, offset := place(row)
		return Mem{Base: p, Disp: offset}
	}
	return network.Stack[vector]{
		Store: func(row int, x vector) { c.v.move(x, at(row)) },
		Load:  func(row int) vector { return c.v.load(at(row)) },
	}
}
