package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/network"
)

// machine describes v to package network.
func (v variant) machine() network.Machine[vector] {
	return network.Machine[vector]{
		Lanes: v.lanes(), Registers: v.registers, Spare: 5,
		MinMax: v.minMax, XorLanes: v.xorLanes, Shuffles: v.shuffles(), Reserve: v.reserve,
	}
}

// shuffles lists those that need no index register.
func (v variant) shuffles() []network.Shuffle[vector] {
	shuffle := func(from, to int, low, high func(a, b vector) vector) network.Shuffle[vector] {
		return network.Shuffle[vector]{From: from, To: to, Low: low, High: high}
	}
	plain := func(instruction func(...Op)) func(a, b vector) vector {
		return func(a, b vector) vector { return v.op(instruction, b, a) }
	}
	with := func(instruction func(...Op), control uint8) func(a, b vector) vector {
		return func(a, b vector) vector { return v.op(instruction, U8(control), b, a) }
	}
	q := bySize(v, 2, 1, 0) // the lane bit that picks a half of 128 bits
	list := []network.Shuffle[vector]{shuffle(q, q, plain(VPUNPCKLQDQ), plain(VPUNPCKHQDQ))}
	if v.wordBytes <= 4 {
		list = append(list,
			shuffle(q-1, q, with(VSHUFPS, 0x88), with(VSHUFPS, 0xdd)),
			shuffle(q, q-1, plain(VPUNPCKLDQ), plain(VPUNPCKHDQ)))
	}
	if v.wordBytes == 2 {
		list = append(list, shuffle(q, 0, plain(VPUNPCKLWD), plain(VPUNPCKHWD)))
	}
	if v.vectorBytes == 16 {
		return list
	}
	if v.avx512() {
		return append(list,
			shuffle(q+1, q+2, with(VSHUFI64X2, 0x88), with(VSHUFI64X2, 0xdd)),
			shuffle(q+2, q+2, with(VSHUFI64X2, 0x44), with(VSHUFI64X2, 0xee)))
	}
	halves := func(ops ...Op) { VPERM2I128(ops[0], ops[1], ops[2], ops[3]) }
	return append(list, shuffle(q+1, q+1, with(halves, 0x20), with(halves, 0x31)))
}

func (v variant) reserve(n int) network.Stack[vector] {
	stack := v.locals(n)
	return network.Stack[vector]{
		Store: func(slot int, x vector) { v.move(x, stack.Offset(slot*v.vectorBytes)) },
		Load:  func(slot int) vector { return v.load(stack.Offset(slot * v.vectorBytes)) },
	}
}

// locals returns room on the stack for n aligned vectors.
func (v variant) locals(n int) Mem {
	start := address(AllocLocal((n + 1) * v.vectorBytes).Offset(v.vectorBytes - 1))
	ANDQ(I8(-v.vectorBytes), start)
	return Mem{Base: start}
}
