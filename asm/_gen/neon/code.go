package main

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

// byCode emits one thing for a code that only flips bits, as most do, and another for the rest.
func (e emitter) byCode(flip vector, onlyFlip, whole func(code)) {
	more := e.newLabel("wholeCode")
	e.branch("CBNZ", more, e.compute("ORR", e.param("negative"), e.param("offset")))
	e.aside(more, func() { onlyFlip(e.flipCode(flip)) }, func() { whole(e.wholeCode(flip)) })
}

// withCode emits body twice, once for each of those.
func (e emitter) withCode(body func(code)) { e.byCode(e.splatParam("flip"), body, body) }

// coded is withCode for a whole routine.
func coded(body func(emitter, code)) func(emitter) {
	return func(e emitter) { e.withCode(func(c code) { body(e, c) }) }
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
