package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A code is an order.Code, in registers.
type code struct {
	v                      variant
	negative, flip, offset vector
}

func (v variant) code() code {
	return code{v, v.splat("negative"), v.splat("flip"), v.splat("offset")}
}

// comparable returns the code that yields words in comparable form.
func (c code) comparable() code {
	c.offset = c.v.comparable(c.offset)
	return c
}

func (c code) flipNegative(x vector) vector {
	sign := c.v.negative(x)
	if c.v.avx512() {
		const aAndBXorC = 0x6a
		VPTERNLOGQ(U8(aAndBXorC), x, c.negative, sign)
		return sign
	}
	return c.v.xor(x, c.v.and(sign, c.negative))
}

func (c code) encode(x vector) vector {
	return c.v.add(c.v.xor(c.flipNegative(x), c.flip), c.offset)
}

func (c code) decode(x vector) vector {
	return c.flipNegative(c.v.xor(c.v.sub(x, c.offset), c.flip))
}
