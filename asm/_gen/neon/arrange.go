package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// NEON can neither turn a comparison into bits nor compress a vector. The first is done by
// a sum and the second by a table, both on a quad: four words, in one vector or two. A
// choice has a bit for each word of a quad.
const (
	quadWords = 4
	allChosen = 1<<quadWords - 1
	// batchQuads share one sum, and one move to a general register, which is slow.
	batchQuads = 4
)

func (e emitter) quadBytes() int   { return quadWords * e.wordBytes }
func (e emitter) quadVectors() int { return quadWords / e.lanes() }

func (e emitter) quads(xs []vector) [][]vector {
	return slices.Collect(slices.Chunk(xs, e.quadVectors()))
}

// eachQuadBatch takes the whole quads from left, first by batches and then one at a time.
func (e emitter) eachQuadBatch(left scalar, body func(vectors int)) {
	for _, quads := range []int{batchQuads, 1} {
		e.repeat(left, quads*quadWords, func() { body(quads * e.quadVectors()) })
	}
}

// A chooser returns a bit for each word of up to a batch of quads.
type chooser func(xs []vector) (choices scalar)

// chooser sets the bits of the words in whose lanes test sets all.
func (e emitter) chooser(test func(vector) vector) chooser {
	table := e.inLanesOf(4).wordTable("weights", batchQuads*quadWords, func(i int) int { return 1 << i })
	weights := e.loadAll(table, 0, batchQuads)
	return func(xs []vector) scalar {
		weighted := newVector()
		for i, quad := range e.quads(xs) {
			mask := e.resize(each(quad, test), 4)[0]
			if i == 0 {
				e.into(weighted, and, mask, weights[i])
			} else {
				e.into(weighted, insert, mask, weights[i])
			}
		}
		return e.sum32(weighted)
	}
}

// choice returns the bits of the i-th quad.
func (e emitter) choice(choices scalar, i int) scalar {
	return e.compute("UBFX", imm(i*quadWords), choices, imm(quadWords))
}

// An arranger holds tables that are indexed by a choice.
type arranger struct {
	emitter
	indexes []scalar // for each vector of the result
	sizes   scalar
}

func (e emitter) arranger() arranger {
	a := arranger{emitter: e}
	for part := range e.quadVectors() {
		a.indexes = append(a.indexes, e.table(e.sized(fmt.Sprint("arrangements", part, "U")), (allChosen+1)*vectorBytes, func(i int) byte {
			return contract.Arrangement(i/vectorBytes, quadWords, e.wordBytes)[part*vectorBytes+i%vectorBytes]
		}))
	}
	a.sizes = e.table(e.sized("chosenBytes"), allChosen+1, func(choice int) byte { return byte(bits.OnesCount(uint(choice)) * e.wordBytes) })
	return a
}

// arrange moves the chosen words to the front, in order, and the rest to the back, in
// reverse order.
func (a arranger) arrange(quad []vector, choice scalar) (arranged []vector) {
	for _, table := range a.indexes {
		arranged = append(arranged, a.lookUp(quad, a.moveIndexed(loadAtVector, newVector(), table, choice)))
	}
	return arranged
}

func (a arranger) chosenBytes(choice scalar) scalar {
	return a.compute("MOVBU", element(a.sizes, choice, 1))
}

// keep stores a quad at dst, and moves dst past the chosen words, whose size it returns.
func (a arranger) keep(dst scalar, quad []vector, choice scalar) (arranged []vector, size scalar) {
	arranged, size = a.arrange(quad, choice), a.chosenBytes(choice)
	a.store(dst, 0, arranged...)
	a.emit("ADD", size, dst)
	return arranged, size
}
