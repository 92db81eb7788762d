package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

// The routines here change the size or the layout of words.

func (e emitter) widen()  { e.flipInto(e.stream("dst"), e.streamOf("src", 2)) }
func (e emitter) narrow() { e.flipInto(e.streamOf("dst", 2), e.stream("src")) }

func (e emitter) flipInto(dst, src stream) {
	flip := e.splatParam("flip")
	e.transform(dst, src, e.length("src"), func(x vector) vector { return e.op(xor, x, flip) })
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
