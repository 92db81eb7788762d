package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

// eachPositionBatch hands body the positions in the next few packed words.
func (e emitter) eachPositionBatch(packedBytes int, body func(positions []scalar)) {
	words, mask := e.streamOf("words", packedBytes), e.param("mask")
	e.repeat(e.length("words"), contract.GatherWords, func() {
		positions := words.readWords(contract.GatherWords)
		for _, position := range positions {
			e.emit("AND", mask, position)
		}
		body(positions)
	})
	e.finish()
}

func gather(packedBytes int) func(emitter) {
	return func(e emitter) {
		dst, src := e.stream("dst"), e.base("src")
		e.eachPositionBatch(packedBytes, func(positions []scalar) {
			var words []scalar
			for _, position := range positions {
				words = append(words, e.loadWord(element(src, position, e.wordBytes)))
			}
			dst.writeWords(words)
		})
	}
}

func gatherPairs(packedBytes int) func(emitter) {
	return func(e emitter) {
		keys, payload, src := e.stream("keys"), e.stream("payload"), e.base("src")
		e.eachPositionBatch(packedBytes, func(positions []scalar) {
			var firsts, seconds []scalar
			for _, position := range positions {
				first, second := newScalar(), newScalar()
				e.emit(pairLoads[e.wordBytes], at(e.compute("ADD", position.times(2*e.wordBytes), src), 0), pair(first, second))
				firsts, seconds = append(firsts, first), append(seconds, second)
			}
			keys.writeWords(firsts)
			payload.writeWords(seconds)
		})
	}
}
