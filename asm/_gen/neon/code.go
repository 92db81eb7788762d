package main

// A code is an order.Code, in registers.
type code struct{ encode, decode func(vector) vector }

// floatCode serves every code. Each way it picks the bits to flip by a sign, in two
// instructions.
func (e emitter) floatCode(negative, flip, offset vector) code {
	sign := e.constant(-1 << (8*e.wordBytes - 1))
	flipBySign := func(x, ifSet, ifClear vector) vector {
		bits := e.op(shareBit, x, sign)
		e.into(bits, pick, ifSet, ifClear)
		return e.op(xor, x, bits)
	}
	negativeFlip := e.op(xor, flip, negative)
	// A word's sign is its key's, changed by that of flip.
	undoClear := e.op(xor, flip, e.op(and, negative, e.op(shareBit, flip, sign)))
	undoSet := e.op(xor, undoClear, negative)
	return code{
		encode: func(x vector) vector { return e.op(add, flipBySign(x, negativeFlip, flip), offset) },
		decode: func(x vector) vector { return flipBySign(e.op(subtract, x, offset), undoSet, undoClear) },
	}
}

// coded emits a routine twice, since the codes of integers only flip bits, and take a
// quarter of the instructions.
func coded(body func(emitter, code)) func(emitter) {
	return func(e emitter) {
		floats, negative, flip := e.newLabel("floats"), e.param("negative"), e.splatParam("flip")
		e.branch("CBNZ", floats, negative)
		flipBits := func(x vector) vector { return e.op(xor, x, flip) }
		body(e, code{flipBits, flipBits})
		e.place(floats)
		body(e, e.floatCode(e.splat(negative), flip, e.splatParam("offset")))
	}
}
