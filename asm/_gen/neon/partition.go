package main

import (
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

const groupVectors = contract.GroupBytes / vectorBytes

// twoSides is where a partition writes: the lesser words from left on, and the rest back
// from right. Each arranged step goes to both, where only the words that belong are kept.
type twoSides struct {
	arranger
	lesser      chooser
	left, right scalar
}

// twoSides writes to both ends of a slice, and compares the words once they are prepared.
func (e emitter) twoSides(slice string, n scalar, prepare func(vector) vector) twoSides {
	pivot, left := e.splatParam("pivot"), e.stream(slice)
	lesser := e.chooser(func(x vector) vector { return e.op(above, pivot, prepare(x)) })
	return twoSides{e.arranger(), lesser, left.at, left.ahead(n).at}
}

func (s twoSides) write(xs []vector) {
	written := 0
	for batch := range slices.Chunk(xs, batchWords/s.lanes()) {
		choices := s.lesser(batch)
		for i, step := range s.steps(batch) {
			written += s.stepBytes()
			arranged, size := s.keep(s.left, step, s.choice(choices, i))
			s.store(s.right, -written, arranged...)
			s.emit("ADD", size, s.right)
		}
	}
	s.emit("SUB", imm(written), s.right)
}

// writeAll closes the gap, of at least two steps, with the next n words of src.
//
// The words that make no whole step go first, while the two stores cannot collide. The
// other lanes count as lesser, and are overwritten.
func (s twoSides) writeAll(src stream, n scalar) {
	step, part := src.peek(0, s.stepVectors()), s.compute("AND", imm(s.stepWords()-1), n)
	absent := s.compute("AND", imm(s.allChosen()), s.compute("LSL", part, s.number(s.allChosen())))
	choice := s.compute("BIC", absent, s.lesser(step))
	arranged, size := s.arrange(step, s.compute("ORR", absent, choice)), s.chosenBytes(choice)
	s.store(s.left, 0, arranged...)
	s.store(s.right, -s.stepBytes(), arranged...)
	s.emit("ADD", size, s.left)
	s.emit("ADD", size, s.right)
	s.emit("SUB", part.times(s.wordBytes), s.right)
	src.skipBy(part)

	s.eachStepBatch(n, func(vectors int) { s.write(src.read(vectors)) })
}

func unchanged(x vector) vector { return x }

func (e emitter) partitionInto() {
	n := e.length("src")
	sides := e.twoSides("dst", n, unchanged)
	sides.writeAll(e.stream("src"), n)
	e.finish(e.indexIn("dst", sides.left))
}

func (e emitter) partition()            { e.partitionInPlace(unchanged) }
func (e emitter) partitionCoded(c code) { e.partitionInPlace(c.encode) }

// partitionInPlace sets both ends of keys aside, to make room. It then reads a group from
// whichever side has less room.
func (e emitter) partitionInPlace(prepare func(vector) vector) {
	const group = contract.GroupBytes
	keys, n, state := e.base("keys"), e.length("keys"), e.param("state")
	sides := e.twoSides("keys", n, prepare)
	oddBytes := e.compute("AND", imm(group-1), e.compute("SUB", keys, sides.right))
	readLeft, readRight := e.compute("ADD", imm(group), e.compute("ADD", oddBytes, keys)), e.compute("SUB", imm(group), sides.right)
	cursors := []struct {
		register scalar
		offset   int
	}{{readLeft, contract.StateReadLeft}, {readRight, contract.StateReadRight}, {sides.left, contract.StateWriteLeft}}
	resume, next, pause, drain := e.newLabel("resume"), e.newLabel("next"), e.newLabel("pause"), e.newLabel("drain")

	groups, gap := e.compute("MOVD", at(state, contract.StateGroups)), e.compute("MOVD", at(state, contract.StateGap))
	e.branch("CBNZ", resume, gap)
	e.store(state, contract.StateHeld, e.loadAll(readRight, 0, groupVectors)...)
	for offset := 0; offset < 2*group; offset += group {
		e.store(state, contract.StateHeld+group+offset, e.loadAll(keys, offset, groupVectors)...)
	}
	e.branch("B", next)

	e.place(resume)
	for _, c := range cursors {
		e.emit("ADD", e.compute("MOVD", at(state, c.offset)), keys, c.register)
	}
	e.emit("ADD", gap, sides.left, sides.right)

	e.place(next)
	e.compare(readLeft, readRight)
	e.branch("BEQ", drain)
	e.branch("CBZ", pause, groups)
	e.emit("SUB", imm(1), groups)
	sides.write(e.loadAll(e.nextGroup(readLeft, readRight, sides.left), 0, groupVectors))
	e.branch("B", next)

	e.place(pause)
	for _, c := range cursors {
		e.emit("MOVD", e.compute("SUB", keys, c.register), at(state, c.offset))
	}
	e.emit("MOVD", e.compute("SUB", sides.left, sides.right), at(state, contract.StateGap))
	e.finish(e.number(-1))

	e.place(drain)
	e.emit("MOVD", literal("ZR"), at(state, contract.StateGap))
	held := stream{e, e.compute("ADD", imm(contract.StateHeld), state), e.wordBytes}
	sides.writeAll(held, e.compute("LSR", imm(log2(e.wordBytes)), e.compute("SUB", sides.left, sides.right)))
	e.finish(e.indexIn("keys", sides.left))
}

// nextGroup returns where to read, and moves that cursor. It branches, so that a guess lets
// the loads start before the last group is placed.
func (e emitter) nextGroup(readLeft, readRight, writeLeft scalar) (src scalar) {
	fromRight, chosen := e.newLabel("fromRight"), e.newLabel("chosen")
	e.compare(e.compute("SUB", writeLeft, readLeft), imm(contract.GroupBytes))
	e.branch("BHI", fromRight)
	src = e.compute("MOVD", readLeft)
	e.emit("ADD", imm(contract.GroupBytes), readLeft)
	e.branch("B", chosen)
	e.place(fromRight)
	e.emit("SUB", imm(contract.GroupBytes), readRight)
	e.emit("MOVD", readRight, src)
	e.place(chosen)
	return src
}
