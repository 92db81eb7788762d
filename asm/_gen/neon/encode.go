package main

import (
	"fmt"
	"strings"
)

// An operation makes a vector from two, lane by lane. If Go's assembler lacks it, it has an
// opcode and Arm's own mnemonic, and is emitted as a WORD. A test disassembles every WORD.
type operation struct {
	mnemonic string
	opcode   uint32 // on whole vectors, with zero for the size and the registers
	bitwise  bool   // it has no lanes
	float    bool
}

var (
	add      = operation{mnemonic: "VADD"}
	subtract = operation{mnemonic: "VSUB"}
	equal    = operation{mnemonic: "VCMEQ"}
	shareBit = operation{mnemonic: "VCMTST"}
	minimum  = operation{mnemonic: "VUMIN"} // not for 64-bit lanes
	maximum  = operation{mnemonic: "VUMAX"}

	and = operation{mnemonic: "VAND", bitwise: true}
	or  = operation{mnemonic: "VORR", bitwise: true}
	xor = operation{mnemonic: "VEOR", bitwise: true}
	// These three also read their destination, d.
	pick        = operation{mnemonic: "VBSL", bitwise: true}      // a where d is set, else b
	insert      = operation{mnemonic: "VBIT", bitwise: true}      // a where b is set, else d
	multiplyAdd = operation{mnemonic: "mla", opcode: 0x4e20_9400} // d + a*b

	zipLow, zipHigh             = operation{mnemonic: "VZIP1"}, operation{mnemonic: "VZIP2"}
	evenLanes, oddLanes         = operation{mnemonic: "VUZP1"}, operation{mnemonic: "VUZP2"}
	transposeEven, transposeOdd = operation{mnemonic: "VTRN1"}, operation{mnemonic: "VTRN2"}

	above    = operation{mnemonic: "cmhi", opcode: 0x6e20_3400}
	notBelow = operation{mnemonic: "cmhs", opcode: 0x6e20_3c00}
	excess   = operation{mnemonic: "uqsub", opcode: 0x6e20_2c00} // a - b, or zero if that is negative
	shift    = operation{mnemonic: "ushl", opcode: 0x6e20_4400}  // left, or right if b is negative
	multiply = operation{mnemonic: "mul", opcode: 0x4e20_9c00}

	floatAdd      = operation{mnemonic: "fadd", opcode: 0x4e20_d400, float: true}
	floatSubtract = operation{mnemonic: "fsub", opcode: 0x4ea0_d400, float: true}
	floatMultiply = operation{mnemonic: "fmul", opcode: 0x6e20_dc00, float: true}
	// Of a number and a NaN, the first gives the number and the second the NaN.
	floatMinimum = operation{mnemonic: "fminnm", opcode: 0x4ea0_c400, float: true}
	floatMaximum = operation{mnemonic: "fmax", opcode: 0x4e20_f400, float: true}
)

// into sets d to the operation's result, and returns it.
func (e emitter) into(d vector, o operation, a, b vector) vector {
	if o.bitwise {
		e = e.inLanesOf(1)
	}
	if o.opcode == 0 {
		e.emit(o.mnemonic, b.as(e.wordBytes), a.as(e.wordBytes), d.as(e.wordBytes))
		return d
	}
	const sizeShift = 22
	size := log2(e.wordBytes)
	if o.float {
		size = log2(e.wordBytes / 4)
	}
	lanes := fmt.Sprint(e.lanes(), strings.ToLower(string(laneLetters[e.wordBytes])))
	e.emit("WORD", composite{[]operand{d, a, b}, func() string {
		word := encode(o.opcode|uint32(size)<<sizeShift, d.code(), a.code(), b.code())
		return fmt.Sprintf("%s // %s v%v.%s, v%v.%[4]s, v%[6]v.%[4]s", word, o.mnemonic, d, lanes, a, b)
	}})
	return d
}

// op returns the operation's result in a new register.
func (e emitter) op(o operation, a, b vector) vector {
	return e.into(newVector(), o, a, b)
}

// An indexedMove loads or stores a vector at the sum of two registers, which Go's
// assembler cannot.
type indexedMove struct {
	mnemonic, scaling string
	opcode            uint32
}

var (
	loadAtByte   = indexedMove{"ldr", "", 0x3ce0_6800}
	loadAtVector = indexedMove{"ldr", ", lsl #4", 0x3ce0_7800}
	storeAtByte  = indexedMove{"str", "", 0x3ca0_6800}
)

func (f *function) moveIndexed(m indexedMove, x vector, p, i scalar) vector {
	f.emit("WORD", composite{[]operand{x, p, i}, func() string {
		word := encode(m.opcode, x.code(), p.number, i.number)
		return fmt.Sprintf("%s // %s q%v, [x%d, x%d%s]", word, m.mnemonic, x, p.number, i.number, m.scaling)
	}})
	return x
}

// encode puts the numbers of three registers where all of these instructions have them.
func encode(opcode uint32, d, n, m int) string {
	return fmt.Sprintf("$%#08x", opcode|uint32(m<<16|n<<5|d))
}
