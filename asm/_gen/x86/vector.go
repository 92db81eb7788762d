package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

// This file hides the differences between the instruction sets. Operations
// return their result in a new register.

func (v variant) vector() vector {
	return map[int]func() vector{16: XMM, 32: YMM, 64: ZMM}[v.vectorBytes]()
}

// op emits an instruction, given its sources in Go's order.
func (v variant) op(instruction func(...Op), sources ...Op) vector {
	dst := v.vector()
	instruction(append(sources, dst)...)
	return dst
}

// vex adapts an instruction that has only its three-operand AVX2 form.
func vex(instruction func(b, a, dst Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

func (v variant) byISA(avx2, avx512 func(...Op)) func(...Op) {
	if v.avx512() {
		return avx512
	}
	return avx2
}

func (v variant) move(src, dst Op) {
	if v.avx512() {
		VMOVDQU64(src, dst)
	} else {
		VMOVDQU(src, dst)
	}
}

func (v variant) load(src Op) vector {
	x := v.vector()
	v.move(src, x)
	return x
}

func (v variant) xor(a vector, b Op) vector { return v.op(v.byISA(vex(VPXOR), VPXORQ), b, a) }
func (v variant) and(a vector, b Op) vector { return v.op(v.byISA(vex(VPAND), VPANDQ), b, a) }
func (v variant) or(a vector, b Op) vector  { return v.op(v.byISA(vex(VPOR), VPORQ), b, a) }
func (v variant) add(a vector, b Op) vector { return v.op(v.addition(), b, a) }
func (v variant) sub(a vector, b Op) vector { return v.op(v.subtraction(), b, a) }

func (v variant) addition() func(...Op)    { return bySize(v, VPADDW, VPADDD, VPADDQ) }
func (v variant) subtraction() func(...Op) { return bySize(v, VPSUBW, VPSUBD, VPSUBQ) }

func (v variant) zero() vector {
	x := v.vector()
	VPXOR(x, x, x)
	return x
}

func (v variant) shiftRight(x, bits vector) vector {
	return v.op(byWidth(v, VPSRLVD, VPSRLVQ), bits, x)
}

// lowHalf names the first half of x's register.
func (v variant) lowHalf(x vector) Op {
	if v.avx512() {
		return x.AsY()
	}
	return x.AsX()
}

// splat returns a word argument in every lane.
func (v variant) splat(name string) vector {
	if word, _ := Param(name).Resolve(); int(gotypes.Sizes.Sizeof(word.Type)) == v.wordBytes {
		return v.broadcast(word.Addr)
	}
	return v.splatScalar(param(name))
}

func (v variant) splatScalar(word scalar) vector {
	x := XMM()
	VMOVQ(word, x)
	return v.op(bySize(v, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ), x)
}

// broadcast returns the word at a place in every lane. Go vet mistakes the size of VPBROADCASTD's.
func (v variant) broadcast(place Mem) vector {
	return v.op(bySize(v, VPBROADCASTW, VBROADCASTSS, VPBROADCASTQ), place)
}

// negative returns all ones in the lanes whose sign bit is set.
func (v variant) negative(x vector) vector {
	if !v.lacksMin() {
		return v.op(bySize(v, VPSRAW, VPSRAD, VPSRAQ), U8(8*v.wordBytes-1), x)
	}
	return v.op(VPSHUFD, U8(0b11_11_01_01), v.op(VPSRAD, U8(31), x))
}

// comparable converts words to the form that min, max and less take, or back.
// AVX2 compares only signed lanes, so there it flips the sign bits.
func (v variant) comparable(x vector) vector {
	if !v.comparesSigned() {
		return x
	}
	return v.xor(x, v.constant(-1<<(8*v.wordBytes-1)))
}

func (v variant) comparesSigned() bool {
	if v.onlyMinMax {
		return v.lacksMin()
	}
	return !v.avx512()
}

// lacksMin reports whether min and max must be made of compare and blend.
func (v variant) lacksMin() bool { return !v.avx512() && v.wordBytes == 8 }

func (v variant) blend(ifClear, ifSet, mask vector) vector {
	x := v.vector()
	VBLENDVPD(mask, ifSet, ifClear, x)
	return x
}

func (v variant) min(a, b vector) vector {
	if v.lacksMin() {
		return v.blend(a, b, v.op(VPCMPGTQ, b, a))
	}
	if v.comparesSigned() {
		return v.op(bySize(v, VPMINSW, VPMINSD, nil), b, a)
	}
	return v.op(bySize(v, VPMINUW, VPMINUD, VPMINUQ), b, a)
}

func (v variant) max(a, b vector) vector {
	if v.lacksMin() {
		return v.blend(b, a, v.op(VPCMPGTQ, b, a))
	}
	if v.comparesSigned() {
		return v.op(bySize(v, VPMAXSW, VPMAXSD, nil), b, a)
	}
	return v.op(bySize(v, VPMAXUW, VPMAXUD, VPMAXUQ), b, a)
}

// minMax is the compare-exchange that networks are made of.
func (v variant) minMax(a, b vector) (lo, hi vector) {
	switch {
	case v.implementation == float:
		return v.op(VMINPD, b, a), v.op(VMAXPD, b, a)
	case v.implementation == ternlog:
		// Intel has one port for minima and maxima, and two for logic.
		const xorOfThree = 0x96
		lo = v.min(a, b)
		VPTERNLOGQ(U8(xorOfThree), lo, a, b)
		return lo, b
	case v.lacksMin():
		swap := v.op(VPCMPGTQ, b, a)
		return v.blend(a, b, swap), v.blend(b, a, swap)
	default:
		return v.min(a, b), v.max(a, b)
	}
}

// A condition holds a truth value for each lane: in a mask register, or on
// AVX2 in the lanes of a vector.
type condition Op

func (v variant) condition() Op {
	if v.avx512() {
		return K()
	}
	return v.vector()
}

func (v variant) less(a, b vector) condition {
	c := v.condition()
	if v.avx512() {
		const lessThan = 1
		bySize(v, VPCMPUW, VPCMPUD, VPCMPUQ)(U8(lessThan), b, a, c)
	} else {
		bySize(v, VPCMPGTW, VPCMPGTD, VPCMPGTQ)(a, b, c)
	}
	return c
}

func (v variant) equal(a vector, b Op) condition {
	c := v.condition()
	bySize(v, VPCMPEQW, VPCMPEQD, VPCMPEQQ)(b, a, c)
	return c
}

// allOnesIf returns a condition as a vector.
func (v variant) allOnesIf(c condition) Op {
	if !v.avx512() {
		return c
	}
	x := v.vector()
	byWidth(v, VPMOVM2D, VPMOVM2Q)(c, x)
	return x
}

// bits returns a condition as one bit a lane.
func (v variant) bits(c condition) scalar {
	r := GP64()
	switch {
	case v.avx512():
		bySize(v, KMOVD, KMOVW, KMOVW)(c, r.As32())
	case v.wordBytes == 2:
		lanes, high := XMM(), v.inHalfVectors().zero()
		if v.vectorBytes == 32 {
			VEXTRACTI128(U8(1), c, high)
		}
		VPACKSSWB(high, c.(vector).AsX(), lanes)
		VPMOVMSKB(lanes, r.As32())
	default:
		byWidth(v, VMOVMSKPS, VMOVMSKPD)(c, r.As32())
	}
	return r
}

func popcount(mask scalar) scalar {
	POPCNTL(mask.As32(), mask.As32())
	return mask
}

// xorLanes moves the word in each lane i to lane i^mask.
func (v variant) xorLanes(x vector, mask int) vector {
	if v.wordBytes == 2 && mask%2 == 1 {
		const within = 16 // bytes, which is as far as VPSHUFB reaches
		near := 2 * mask % within
		x = v.op(VPSHUFB, v.bytes(fmt.Sprint("XorBytes", near), v.vectorBytes, func(i int) int { return i%within ^ near }), x)
		mask -= near / 2
	}
	mask = mask * v.wordBytes / 4 // now in dwords
	switch {
	case mask == 0:
		return x
	case mask < 4:
		return v.op(VPSHUFD, U8(0b11_10_01_00^mask*0b01_01_01_01), x)
	default:
		indexes := v.dwords(fmt.Sprintf("XorLanes%d", mask), v.vectorBytes/4, func(i int) int { return i ^ mask })
		return v.op(VPERMD, x, v.load(indexes))
	}
}

func (v variant) reverse(x vector) vector { return v.xorLanes(x, v.lanes()-1) }

// reduce combines all the lanes of x, into each of them.
func (v variant) reduce(x vector, combine func(a, b vector) vector) vector {
	for mask := 1; mask < v.lanes(); mask *= 2 {
		x = combine(x, v.xorLanes(x, mask))
	}
	return x
}
