package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// NEON can neither turn a comparison into bits nor compress a vector. The first is done by
// a sum and the second by a table, which takes a step: a vector, or two of 64-bit words. A
// choice has a bit for each word of a step.

// batchWords share one sum, and one move to a general register, which is slow. Their bits fit the
// narrowest lane.
const batchWords = 16

// stepWords mirrors the Step of stage.Routines.
func (e emitter) stepWords() int   { return max(e.lanes(), 4) }
func (e emitter) stepBytes() int   { return e.stepWords() * e.wordBytes }
func (e emitter) stepVectors() int { return e.stepWords() / e.lanes() }
func (e emitter) allChosen() int   { return 1<<e.stepWords() - 1 }

func (e emitter) steps(xs []vector) [][]vector {
	return slices.Collect(slices.Chunk(xs, e.stepVectors()))
}

// eachStepBatch takes the whole steps from left, first by batches and then one at a time.
func (e emitter) eachStepBatch(left scalar, body func(vectors int)) {
	for _, words := range []int{batchWords, e.stepWords()} {
		e.repeat(left, words, func() { body(words / e.lanes()) })
	}
}

// A chooser returns a bit for each word of up to a batch of steps.
type chooser func(xs []vector) (choices scalar)

// chooser sets the bits of the words in whose lanes test sets all.
func (e emitter) chooser(test func(vector) vector) chooser {
	summed := e.summable()
	weights := e.loadAll(summed.wordTable("weights", batchWords, func(i int) int { return 1 << i }), 0, batchWords/summed.lanes())
	return func(xs []vector) scalar {
		weighted := newVector()
		for i, step := range e.steps(xs) {
			mask := e.resize(each(step, test), summed.wordBytes)[0]
			if i == 0 {
				e.into(weighted, and, mask, weights[i])
			} else {
				e.into(weighted, insert, mask, weights[i])
			}
		}
		return summed.sum(weighted)
	}
}

// choice returns the bits of the i-th step.
func (e emitter) choice(choices scalar, i int) scalar {
	return e.compute("UBFX", imm(i*e.stepWords()), choices, imm(e.stepWords()))
}

// An arranger holds tables that are indexed by a choice.
type arranger struct {
	emitter
	indexes []scalar // for each vector of the result
	sizes   scalar
}

func (e emitter) arranger() arranger {
	a := arranger{emitter: e}
	for part := range e.stepVectors() {
		a.indexes = append(a.indexes, e.table(e.sized(fmt.Sprint("arrangements", part, "U")), (e.allChosen()+1)*vectorBytes, func(i int) byte {
			return contract.Arrangement(i/vectorBytes, e.stepWords(), e.wordBytes)[part*vectorBytes+i%vectorBytes]
		}))
	}
	a.sizes = e.table(e.sized("chosenBytes"), e.allChosen()+1, func(choice int) byte { return byte(bits.OnesCount(uint(choice)) * e.wordBytes) })
	return a
}

// arrange moves the chosen words to the front, in order, and the rest to the back, in
// reverse order.
func (a arranger) arrange(step []vector, choice scalar) (arranged []vector) {
	for _, table := range a.indexes {
		arranged = append(arranged, a.lookUp(step, a.moveIndexed(loadAtVector, newVector(), table, choice)))
	}
	return arranged
}

func (a arranger) chosenBytes(choice scalar) scalar {
	return a.compute("MOVBU", element(a.sizes, choice, 1))
}

// keep stores a step at dst, and moves dst past the chosen words, whose size it returns.
func (a arranger) keep(dst scalar, step []vector, choice scalar) (arranged []vector, size scalar) {
	arranged, size = a.arrange(step, choice), a.chosenBytes(choice)
	a.store(dst, 0, arranged...)
	a.emit("ADD", size, dst)
	return arranged, size
}
