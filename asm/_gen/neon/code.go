package main

import "sync"

// A conversion sets d to the words of the keys in x, or to the keys of its words, and returns d.
type conversion func(d, x vector) vector

// A code is an order.Code, in registers.
type code struct{ encodeInto, decodeInto conversion }

func (c code) encode(key vector) vector  { return c.encodeInto(newVector(), key) }
func (c code) decode(word vector) vector { return c.decodeInto(newVector(), word) }

// flipCode serves the codes that only flip bits, in one instruction.
func (e emitter) flipCode(flip vector) code {
	flipBits := func(d, x vector) vector { return e.into(d, xor, x, flip) }
	return code{flipBits, flipBits}
}

// integerCode serves those that also have an offset, in two.
func (e emitter) integerCode(flip, offset vector) code {
	return code{
		encodeInto: func(d, x vector) vector { return e.into(d, add, e.op(xor, x, flip), offset) },
		decodeInto: func(d, x vector) vector { return e.into(d, xor, e.op(subtract, x, offset), flip) },
	}
}

// floatCode serves every code, in four. Each way it picks the bits to flip by a sign.
func (e emitter) floatCode(negative, flip, offset vector) code {
	sign := e.constant(-1 << (8*e.wordBytes - 1))
	flipBySign := func(d, x, ifSet, ifClear vector) vector {
		bits := e.op(shareBit, x, sign)
		e.into(bits, pick, ifSet, ifClear)
		return e.into(d, xor, x, bits)
	}
	negativeFlip := e.op(xor, flip, negative)
	// A word's sign is its key's, changed by that of flip.
	undoClear := e.op(xor, flip, e.op(and, negative, e.op(shareBit, flip, sign)))
	undoSet := e.op(xor, undoClear, negative)
	return code{
		encodeInto: func(d, x vector) vector {
			return e.into(d, add, flipBySign(newVector(), x, negativeFlip, flip), offset)
		},
		decodeInto: func(d, x vector) vector { return flipBySign(d, e.op(subtract, x, offset), undoSet, undoClear) },
	}
}

func (e emitter) hasFloats() bool { return e.wordBytes >= 4 }

// wholeCode serves whatever code the routine is given.
func (e emitter) wholeCode(flip vector) code {
	if !e.hasFloats() {
		return e.integerCode(flip, e.splatParam("offset"))
	}
	return e.floatCode(e.splatParam("negative"), flip, e.splatParam("offset"))
}

// isMoreThanFlip returns zero if flipCode serves the routine's code.
func (e emitter) isMoreThanFlip() scalar {
	return e.compute("ORR", e.param("negative"), e.param("offset"))
}

// coded emits a routine twice, since most codes only flip bits.
func coded(body func(emitter, code)) func(emitter) {
	return func(e emitter) {
		whole, flip := e.newLabel("wholeCode"), e.splatParam("flip")
		e.branch("CBNZ", whole, e.isMoreThanFlip())
		body(e, e.flipCode(flip))
		e.place(whole)
		body(e, e.wholeCode(flip))
	}
}

// codedWithOffset is coded for the routines whose codes mostly have an offset.
func codedWithOffset(body func(emitter, code)) func(emitter) {
	return func(e emitter) {
		flip := e.splatParam("flip")
		if e.hasFloats() {
			floats := e.newLabel("floats")
			e.branch("CBNZ", floats, e.param("negative"))
			body(e, e.integerCode(flip, e.splatParam("offset")))
			e.place(floats)
		}
		body(e, e.wholeCode(flip))
	}
}

// A branchingCode is for routines that are too long to emit twice. It converts a few vectors at a
// time, behind a branch that always goes the same way.
type branchingCode struct {
	e          emitter
	needsWhole scalar
	flip       code
	whole      func() code
}

// branchingRegisters is how many vector registers a branchingCode takes: the six constants of
// floatCode, and a batch.
const branchingRegisters = 6 + batchVectors

func (e emitter) branchingCode() branchingCode {
	flip := e.splatParam("flip")
	// The whole code's constants are made where it is first used, so that no other pays for them.
	return branchingCode{e, e.isMoreThanFlip(), e.flipCode(flip), sync.OnceValue(func() code { return e.wholeCode(flip) })}
}

func encoding(c code) conversion { return c.encodeInto }
func decoding(c code) conversion { return c.decodeInto }

// convert returns the function that gives each of n vectors, encoded or decoded. It fetches a
// whole batch when it is asked for any of it.
func (b branchingCode) convert(way func(code) conversion, n int, fetch func(i int) vector) func(i int) vector {
	batches := map[int][]vector{}
	return func(i int) vector {
		first := i - i%batchVectors
		if batches[first] == nil {
			for j := first; j < min(first+batchVectors, n); j++ {
				batches[first] = append(batches[first], fetch(j))
			}
			inPlace := func(c code) {
				for _, x := range batches[first] {
					way(c)(x, x)
				}
			}
			whole := b.e.newLabel("wholeCode")
			b.e.branch("CBNZ", whole, b.needsWhole)
			b.e.aside(whole, func() { inPlace(b.flip) }, func() { inPlace(b.whole()) })
		}
		return batches[first][i-first]
	}
}
