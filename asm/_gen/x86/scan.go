package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// eachWholeVector loops over n words, a positive multiple of the lanes.
func (v variant) eachWholeVector(n scalar, body func(i scalar)) {
	i := zero()
	Label("vector")
	body(i)
	ADDQ(U8(v.lanes()), i)
	CMPQ(i, n)
	JLT(LabelRef("vector"))
}

// eachVector loops over n words, at least a vector. The last vector overlaps the one before.
func (v variant) eachVector(n scalar, body func(i scalar)) {
	SUBQ(U8(v.lanes()), n)
	v.eachWholeVector(n, body)
	body(n)
}

// sweep hands body each of n words, at least one vector, a few
// vectors at a time, with the index of the first. The last vector overlaps
// the one before it. It is loaded first, so that body may write in place.
func (v variant) sweep(src, n scalar, body func(xs []vector, i scalar)) {
	last, i := n, zero()
	SUBQ(U8(v.lanes()), last)
	final := v.load(v.at(src, last))
	loop := func(name string, vectors int) {
		limit := address(Mem{Base: last, Disp: -(vectors - 1) * v.lanes()})
		JMP(LabelRef(name + "Test"))
		Label(name)
		var xs []vector
		for j := range vectors {
			if offset := j * v.vectorBytes; vectors > 1 && offset%cacheLine == 0 {
				PREFETCHT0(v.at(src, i).Offset(prefetchBytes + offset))
			}
			xs = append(xs, v.load(v.at(src, i).Offset(j*v.vectorBytes)))
		}
		body(xs, i)
		ADDQ(U32(vectors*v.lanes()), i)
		Label(name + "Test")
		CMPQ(i, limit)
		JLT(LabelRef(name))
	}
	loop("four", 4)
	loop("one", 1)
	body([]vector{final}, last)
}

func (v variant) bounds() {
	v.onlyMinMax = true
	c := v.branchingCode().comparable()
	first := c.encode(v.load(Mem{Base: base("keys")}))
	least, greatest := v.load(first), v.load(first) // of each lane
	v.sweep(base("keys"), length("keys"), func(xs []vector, _ scalar) {
		lo := c.encode(xs[0])
		hi := lo
		for _, x := range xs[1:] {
			x = c.encode(x)
			lo, hi = v.min(lo, x), v.max(hi, x)
		}
		v.move(v.min(least, lo), least)
		v.move(v.max(greatest, hi), greatest)
	})
	v.returnWord(v.comparable(v.reduce(least, v.min)), "lo")
	v.returnWord(v.comparable(v.reduce(greatest, v.max)), "hi")
	end()
}

// returnWord sets a result to the first word of x.
func (v variant) returnWord(x vector, result string) {
	word := GP64()
	VMOVQ(x.AsX(), word)
	Store(bySize(v, word.As16(), word.As32(), word.As64()), Return(result))
}

func (v variant) encode() { v.transformInto(base("dst"), base("src"), length("src"), v.code().encode) }
func (v variant) decode() { v.transformInto(base("dst"), base("src"), length("src"), v.code().decode) }

// transformInto writes f of each of n words, and ends the routine.
func (v variant) transformInto(dst, src, n scalar, f func(vector) vector) {
	v.sweep(src, n, func(xs []vector, i scalar) {
		for j, x := range xs {
			v.move(f(x), v.at(dst, i).Offset(j*v.vectorBytes))
		}
	})
	end()
}

// transform replaces each word in place.
func (v variant) transform(f func(vector) vector) {
	v.transformInto(base("words"), base("words"), length("words"), f)
}

func (v variant) fill() {
	value, dst := v.splat("value"), base("words")
	v.eachVector(length("words"), func(i scalar) { v.move(value, v.at(dst, i)) })
	end()
}

// expand writes a cache line for each count, however small. That is cheaper than a loop of
// unpredictable length.
func (v variant) expand() {
	c, word, one := v.branchingCode(), v.splat("first"), v.load(v.constant(1))
	dst, counts, values, written, last := base("dst"), base("counts"), zero(), zero(), length("dst")
	lineWords := contract.ExpandSlackBytes / v.wordBytes
	SUBQ(U8(lineWords), last)

	Label("value")
	next := GP64()
	MOVL(Mem{Base: counts, Index: values, Scale: 4}, next.As32())
	ADDQ(written, next)
	CMPQ(next, last)
	JGT(LabelRef("done"))
	key := c.decode(word)
	Label("line")
	for offset := 0; offset < contract.ExpandSlackBytes; offset += v.vectorBytes {
		v.move(key, v.at(dst, written).Offset(offset))
	}
	ADDQ(U8(lineWords), written)
	CMPQ(written, next)
	JLT(LabelRef("line"))
	MOVQ(next, written)
	v.addition()(one, word, word)
	INCQ(values)
	CMPQ(values, argument(Param("counts").Len()))
	JLT(LabelRef("value"))

	Label("done")
	Store(values, Return("values"))
	Store(written, Return("written"))
	end()
}

func (v variant) mask() {
	mask := v.splat("mask")
	v.transform(func(x vector) vector { return v.and(x, mask) })
}

func (v variant) tie() { v.transform(v.ties().tie) }

func (v variant) count() {
	const unroll = 4
	value, words, n, i := v.splat("value"), base("words"), length("words"), zero()
	minusOne := v.load(v.constant(-1))
	var sums []vector
	for range unroll {
		sums = append(sums, v.xor(value, value))
	}
	Label("vectors")
	for j, sum := range sums {
		equal := v.equal(value, v.at(words, i).Offset(j*v.vectorBytes))
		if v.avx512() {
			v.subtraction()(minusOne, sum, equal, sum)
		} else {
			v.subtraction()(equal, sum, sum)
		}
	}
	ADDQ(U32(unroll*v.lanes()), i)
	CMPQ(i, n)
	JLT(LabelRef("vectors"))

	add := func(a, b vector) vector { return v.add(a, b) }
	copies := GP64()
	VMOVD(v.reduce(add(add(sums[0], sums[1]), add(sums[2], sums[3])), add).AsX(), copies.As32())
	if v.wordBytes == 2 {
		MOVWLZX(copies.As16(), copies.As32())
	}
	Store(copies, Return("copies"))
	end()
}

func (v variant) swapReversed() {
	a, n := base("a"), length("a")
	b := address(v.at(base("b"), n))
	v.eachWholeVector(n, func(i scalar) {
		SUBQ(U8(v.vectorBytes), b)
		x, y := v.load(v.at(a, i)), v.load(Mem{Base: b})
		v.move(v.reverse(y), v.at(a, i))
		v.move(v.reverse(x), Mem{Base: b})
	})
	end()
}

// findPair returns the first index whose word and the one before it meet a
// condition, or the length. There must be more words than lanes.
func (v variant) findPair(found func(before, after vector) condition) {
	words, last, i := base("words"), length("words"), zero()
	SUBQ(U8(v.lanes()+1), last)
	Label("clamp")
	CMPQ(i, last)
	CMOVQGT(last, i)
	Label("pairs")
	PREFETCHT0(v.at(words, i).Offset(prefetchBytes))
	bits := v.bits(found(v.load(v.at(words, i)), v.load(v.at(words, i).Offset(v.wordBytes))))
	TESTL(bits.As32(), bits.As32())
	JNZ(LabelRef("found"))
	ADDQ(U8(v.lanes()), i)
	CMPQ(i, last)
	JLE(LabelRef("pairs"))
	CMPQ(i, address(Mem{Base: last, Disp: v.lanes()}))
	JNE(LabelRef("clamp"))
	JMP(LabelRef("done"))

	Label("found")
	TZCNTL(bits.As32(), bits.As32())
	ADDQ(bits, i)
	Label("done")
	INCQ(i)
	Store(i, Return("index"))
	end()
}

func (v variant) findDescent() {
	c := v.code().comparable()
	v.findPair(func(before, after vector) condition { return v.less(c.encode(after), c.encode(before)) })
}

func (v variant) findTie() {
	mask := v.splat("mask")
	v.findPair(func(before, after vector) condition { return v.equal(v.and(before, mask), v.and(after, mask)) })
}
