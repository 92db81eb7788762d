package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A code is an order.Code, in vectors.
type code struct {
	v                      variant
	negative, flip, offset Op
	// isMoreThanFlip, if there is one, is zero for a code that only flips bits.
	isMoreThanFlip scalar
}

func (v variant) code() code {
	c := code{v: v, flip: v.splat("flip"), offset: v.splat("offset")}
	if v.wordBytes > 2 {
		c.negative = v.splat("negative")
	}
	return c
}

// branchingCode is code for routines that keep the vector units busy. A branch, which always
// goes the same way, spares integers three of four instructions.
func (v variant) branchingCode() code {
	c := v.code()
	c.isMoreThanFlip = param("negative")
	ORQ(param("offset"), c.isMoreThanFlip)
	return c
}

// branches numbers the labels that those branches need.
var branches int

// unlessOnlyFlip emits work that a code which only flips bits may skip.
func (c code) unlessOnlyFlip(work func()) {
	if c.isMoreThanFlip == nil {
		work()
		return
	}
	branches++
	skip := fmt.Sprint("coded", branches)
	TESTQ(c.isMoreThanFlip, c.isMoreThanFlip)
	JZ(LabelRef(skip))
	work()
	Label(skip)
}

// comparable returns the code that yields words in comparable form.
func (c code) comparable() code {
	c.flip = c.v.comparable(c.flip.(vector))
	return c
}

// onStack returns the code that needs no registers.
func (c code) onStack() code {
	fields := []*Op{&c.negative, &c.flip, &c.offset}
	places := c.v.locals(len(fields))
	for i, field := range fields {
		if *field != nil {
			place := places.Offset(i * c.v.vectorBytes)
			c.v.move(*field, place)
			*field = place
		}
	}
	return c
}

// flipNegative flips some bits of x, in the lanes in which key is negative.
func (c code) flipNegative(x, key vector) {
	const aXorBAndC = 0x78
	switch {
	case c.v.wordBytes == 2: // no float is so short
	case c.v.avx512():
		VPTERNLOGQ(U8(aXorBAndC), c.negative, c.v.negative(key), x)
	default:
		VPXOR(c.v.and(c.v.negative(key), c.negative), x, x)
	}
}

func (c code) encode(key vector) vector {
	word := c.v.xor(key, c.flip)
	c.unlessOnlyFlip(func() {
		c.flipNegative(word, key)
		c.v.addition()(c.offset, word, word)
	})
	return word
}

func (c code) decode(word vector) vector {
	key := c.v.xor(word, c.flip)
	c.unlessOnlyFlip(func() {
		c.v.byISA(vex(VPXOR), VPXORQ)(c.flip, c.v.sub(word, c.offset), key)
		c.flipNegative(key, key)
	})
	return key
}

// ties are the rest of an order.Ties, in registers.
type ties struct {
	v            variant
	lo, hi, zero vector
}

func (v variant) ties() ties {
	return ties{v, v.comparable(v.splat("lo")), v.comparable(v.splat("hi")), v.splat("zero")}
}

func (t ties) tie(x vector) vector {
	v := t.v
	x = v.comparable(v.min(v.max(v.comparable(x), t.lo), t.hi))
	return v.sub(x, v.allOnesIf(v.equal(x, t.zero)))
}
