package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

// The routines here keep the order of the words that they pick.

func (e emitter) remove() {
	value, a, dst, src := e.splatParam("value"), e.arranger(), e.base("dst"), e.stream("src")
	copies := e.chooser(func(x vector) vector { return e.op(equal, x, value) })
	e.eachStepBatch(e.length("src"), func(vectors int) {
		xs := src.read(vectors)
		others := e.compute("MVN", copies(xs))
		for i, step := range e.steps(xs) {
			a.keep(dst, step, e.choice(others, i))
		}
	})
	e.finish(e.indexIn("dst", dst))
}

func (e emitter) compact() {
	a, dst, src := e.arranger(), e.base("dst"), e.stream("src")
	next, repeats := e.stream("src"), e.chooser(func(mask vector) vector { return mask })
	next.skip(1)
	e.eachStepBatch(e.length("dst"), func(vectors int) {
		xs, masks := src.read(vectors), next.read(vectors)
		for i, x := range xs {
			masks[i] = e.op(equal, x, masks[i])
		}
		others := e.compute("MVN", repeats(masks))
		for i, step := range e.steps(xs) {
			a.keep(dst, step, e.choice(others, i))
		}
	})
	e.finish(e.indexIn("dst", dst))
}

func (e emitter) mark() {
	lo, span, marks, src := e.splatParam("lo"), e.splatParam("span"), e.streamOf("marks", 8), e.stream("src")
	inside := e.chooser(func(x vector) vector { return e.op(notBelow, span, e.op(subtract, x, lo)) })
	e.repeat(e.length("marks"), 1, func() {
		batch := func(first int) scalar { return inside(src.peek(first, batchWords/e.lanes())) }
		mark := batch(0)
		for first := batchWords; first < contract.MarkWords; first += batchWords {
			e.emit("ORR", batch(first).times(1<<first), mark)
		}
		e.emit("MOVD", mark, at(marks.at, 0))
		marks.skip(1)
		src.skip(contract.MarkWords)
	})
	e.finish()
}

func (e emitter) sift() {
	a, marked, others, marks, src := e.arranger(), e.base("marked"), e.base("others"), e.streamOf("marks", 8), e.stream("src")
	e.repeat(e.length("marks"), 1, func() {
		mark := e.compute("MOVD", at(marks.at, 0))
		for i := range contract.MarkWords / e.stepWords() {
			step, choice := src.peek(i*e.stepWords(), e.stepVectors()), e.choice(mark, i)
			a.keep(marked, step, choice)
			a.keep(others, step, e.compute("EOR", imm(e.allChosen()), choice))
		}
		marks.skip(1)
		src.skip(contract.MarkWords)
	})
	e.finish()
}
