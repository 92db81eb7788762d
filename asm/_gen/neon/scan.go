package main

import (
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// transformInto writes f of each of n words, at least a vector. The last vector is read first,
// so that dst may be src.
func (e emitter) transformInto(dst, src stream, n scalar, f func(vector) vector) {
	last, lastPlace := each(src.lastVector(n).peek(0, 1), f), dst.lastVector(n)
	e.eachBatch(n, func(vectors int) { dst.write(each(src.read(vectors), f)) })
	lastPlace.write(last)
}

// transform is transformInto as the end of a routine.
func (e emitter) transform(dst, src stream, n scalar, f func(vector) vector) {
	e.transformInto(dst, src, n, f)
	e.finish()
}

func (e emitter) transformInPlace(f func(vector) vector) {
	e.transform(e.stream("words"), e.stream("words"), e.length("words"), f)
}

func (e emitter) encode(c code) {
	e.transform(e.stream("dst"), e.stream("src"), e.length("src"), c.encode)
}

func (e emitter) decode(c code) {
	e.transform(e.stream("dst"), e.stream("src"), e.length("src"), c.decode)
}

func (e emitter) mask() {
	mask := e.splatParam("mask")
	e.transformInPlace(func(x vector) vector { return e.op(and, x, mask) })
}

func (e emitter) tie() { e.transformInPlace(e.tier()) }

// tier returns the function that gives one word to the floats that a stable sort ties.
func (e emitter) tier() func(vector) vector {
	lo, hi, zero := e.splatParam("lo"), e.splatParam("hi"), e.splatParam("zero")
	return func(x vector) vector {
		x = e.min(e.max(x, lo), hi)
		return e.op(subtract, x, e.op(equal, x, zero))
	}
}

func (e emitter) fill() {
	value, dst, n := []vector{e.splatParam("value")}, e.stream("words"), e.length("words")
	dst.lastVector(n).write(value)
	e.eachBatch(n, func(vectors int) { dst.write(slices.Repeat(value, vectors)) })
	e.finish()
}

// assign copies x to a register that a loop carries.
func (e emitter) assign(carried, x vector) { e.into(carried, or, x, x) }

func (e emitter) bounds(c code) {
	src, n := e.stream("keys"), e.length("keys")
	lo, hi := c.encode(src.lastVector(n).peek(0, 1)[0]), newVector()
	e.assign(hi, lo)
	e.eachBatch(n, func(vectors int) {
		var los, his []vector
		for two := range slices.Chunk(each(src.read(vectors), c.encode), 2) {
			lesser, greater := two[0], two[0]
			if len(two) == 2 {
				lesser, greater = e.minMax(two[0], two[1])
			}
			los, his = append(los, lesser), append(his, greater)
		}
		e.minInto(lo, lo, fold(los, e.min))
		e.maxInto(hi, fold(his, e.max), hi)
	})
	for bytes := vectorBytes / 2; bytes >= e.wordBytes; bytes /= 2 {
		lo, hi = e.min(lo, e.extract(lo, lo, bytes)), e.max(hi, e.extract(hi, hi, bytes))
	}
	e.finish(e.firstLane(lo), e.firstLane(hi))
}

func (e emitter) count() {
	value, src, sums := e.splatParam("value"), e.stream("words"), []vector{}
	for range batchVectors {
		sums = append(sums, e.op(xor, value, value))
	}
	e.repeat(e.length("words"), contract.GroupBytes/e.wordBytes, func() {
		for i, x := range src.read(groupVectors) {
			sum := sums[i%len(sums)]
			e.into(sum, subtract, sum, e.op(equal, x, value))
		}
	})
	e.finish(e.summable().sum(fold(sums, e.by(add)))) // a call is too short to fill the high half of a word
}

func (e emitter) swapReversed() {
	a, n, reverse := e.stream("a"), e.length("a"), e.reverser()
	b := e.stream("b").ahead(n)
	reversed := func(xs []vector) []vector {
		xs = each(xs, reverse)
		slices.Reverse(xs)
		return xs
	}
	e.eachBatch(n, func(vectors int) {
		b.skip(-vectors * e.lanes())
		fromA, fromB := a.peek(0, vectors), b.peek(0, vectors)
		e.store(b.at, 0, reversed(fromA)...)
		a.write(reversed(fromB))
	})
	e.finish()
}

// findPair returns the first index whose word and the one before it meet a condition once
// they are prepared, or the length. There must be more words than lanes.
//
// It passes over whole batches that have no such pair, and then goes by vectors.
func (e emitter) findPair(prepare func(vector) vector, meet func(before, after vector) vector) {
	// This gives 64 bits, half a word for each lane.
	narrowed := func(mask vector) scalar {
		return e.compute("FMOVD", e.resize([]vector{mask}, e.wordBytes/2)[0].whole())
	}
	src, n := e.stream("words"), e.length("words")
	last, carried := src.lastVector(n), prepare(e.splat(e.loadWord(at(src.at, 0))))
	src.skip(1)
	search, found := e.newLabel("search"), e.newLabel("found")

	e.repeat(e.compute("SUB", imm(1), n), batchVectors*e.lanes(), func() {
		before, masks := carried, []vector{}
		for _, x := range each(src.peek(0, batchVectors), prepare) {
			masks, before = append(masks, meet(e.extract(before, x, vectorBytes-e.wordBytes), x)), x
		}
		e.assign(carried, before)
		e.branch("CBNZ", search, narrowed(fold(masks, e.by(or))))
		src.skip(batchVectors * e.lanes())
	})

	e.place(search)
	e.compare(src.at, last.at)
	e.emit("CSEL", literal("HI"), last.at, src.at, src.at)
	bits := narrowed(meet(prepare(src.peek(-1, 1)[0]), prepare(src.peek(0, 1)[0])))
	e.branch("CBNZ", found, bits)
	e.compare(src.at, last.at)
	src.skip(e.lanes())
	e.branch("BNE", search)
	e.finish(n)

	e.place(found)
	lane := e.compute("LSR", imm(log2(64/e.lanes())), e.compute("CLZ", e.compute("RBIT", bits)))
	e.finish(e.compute("ADD", lane, e.indexIn("words", src.at)))
}

func (e emitter) findDescent(c code) { e.findPair(c.encode, e.by(above)) }

func (e emitter) findTie() {
	mask := e.splatParam("mask")
	e.findPair(func(x vector) vector { return e.op(and, x, mask) }, e.by(equal))
}
