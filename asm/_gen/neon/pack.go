package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

// The routines here change the size or the layout of words.

func (e emitter) halves() stream { return e.streamOf("halves", e.wordBytes/2) }

func (e emitter) narrow(c code) {
	e.transform(e.halves(), e.stream("keys"), e.length("keys"), c.encode)
}

// widen goes from the end, so that in place it overwrites only halves that it has read. The first
// vector, which may overlap the second, is read before any.
func (e emitter) widen(c code) {
	keys, halves, n := e.stream("keys"), e.halves(), e.length("keys")
	first, dst, src := each(halves.peek(0, 1), c.decode), keys.ahead(n), halves.ahead(n)
	e.eachBatch(n, func(vectors int) {
		src.skip(-vectors * e.lanes())
		dst.skip(-vectors * e.lanes())
		e.store(dst.at, 0, each(src.peek(0, vectors), c.decode)...)
	})
	e.store(keys.at, 0, first...)
	e.finish()
}

func (e emitter) unzip() {
	keys, payload, src := e.stream("keys"), e.stream("payload"), e.stream("src")
	e.eachBatch(e.length("src"), func(vectors int) {
		var evens, odds []vector
		for xs := src.read(2 * vectors); len(xs) > 0; xs = xs[2:] {
			evens, odds = append(evens, e.op(evenLanes, xs[0], xs[1])), append(odds, e.op(oddLanes, xs[0], xs[1]))
		}
		keys.write(evens)
		payload.write(odds)
	})
	e.finish()
}

func pack(packedBytes int) func(emitter) {
	return func(e emitter) {
		packed := e.inLanesOf(packedBytes)
		dst, src, lo, drop := packed.stream("dst"), e.stream("src"), e.splatParam("lo"), e.rightBy(e.param("drop"))
		positionBits, first, step := packed.splatParam("positionBits"), packed.splatParam("first"), packed.constant(contract.PackWords)
		table := packed.wordTable("counting", contract.PackWords, func(i int) int { return i })
		positions := each(e.loadAll(table, 0, contract.PackWords/packed.lanes()), func(x vector) vector { return packed.op(add, x, first) })

		e.repeat(e.length("src"), contract.PackWords, func() {
			leading := each(src.read(contract.PackWords/e.lanes()), func(x vector) vector { return e.op(shift, e.op(subtract, x, lo), drop) })
			var words []vector
			for i, x := range e.resize(leading, packedBytes) {
				words = append(words, e.op(or, packed.op(shift, x, positionBits), positions[i]))
				packed.into(positions[i], add, positions[i], step)
			}
			dst.write(words)
		})
		e.finish()
	}
}
