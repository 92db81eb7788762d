package main

import (
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

const (
	// mostUnrolledRows are as many as there are registers.
	mostUnrolledRows = 32
	// spareRegisters hold a constant or two, and the temporaries of an exchange.
	spareRegisters = 5
)

// machine describes NEON to package network. Its sorts alone need xorLanes.
func (e emitter) machine(xorLanes func(x vector, mask int) vector) network.Machine[vector] {
	shuffle := func(from, to, laneBytes int, low, high operation) network.Shuffle[vector] {
		return network.Shuffle[vector]{From: from, To: to, Low: e.inLanesOf(laneBytes).by(low), High: e.inLanesOf(laneBytes).by(high)}
	}
	top := log2(e.lanes()) - 1 // the lane bit that picks a half of the vector
	shuffles := []network.Shuffle[vector]{shuffle(top, top, 8, zipLow, zipHigh)}
	for laneBytes := 4; laneBytes >= e.wordBytes; laneBytes /= 2 {
		bit := log2(laneBytes / e.wordBytes)
		shuffles = append(shuffles,
			shuffle(bit, bit, laneBytes, transposeEven, transposeOdd),
			shuffle(bit, top, laneBytes, evenLanes, oddLanes),
			shuffle(top, bit, laneBytes, zipLow, zipHigh))
	}
	return network.Machine[vector]{
		Lanes: e.lanes(), Registers: vectorBank.size, Spare: spareRegisters,
		MinMax: e.minMax, XorLanes: xorLanes, Shuffles: shuffles, Reserve: e.reserve,
	}
}

func (e emitter) reserve(n int) network.Stack[vector] {
	first := e.local(n * vectorBytes)
	return e.rowsAt(func(slot int) operand { return plain(first+slot*vectorBytes) + "(RSP)" })
}

// rowsAt returns the rows at the places that a function gives.
func (e emitter) rowsAt(place func(row int) operand) network.Stack[vector] {
	return network.Stack[vector]{
		Store: func(row int, x vector) { e.emit("FMOVQ", x.whole(), place(row)) },
		Load: func(row int) vector {
			x := newVector()
			e.emit("FMOVQ", place(row), x.whole())
			return x
		},
	}
}

// laneSwapper returns network.Machine's XorLanes.
func (e emitter) laneSwapper() func(x vector, mask int) vector {
	const halfBytes = vectorBytes / 2
	// These serve the masks within a half, which are given in bytes.
	reversals := map[int]struct {
		mnemonic  string
		laneBytes int
	}{2: {"VREV32", 2}, 4: {"VREV64", 4}, 6: {"VREV64", 2}}
	reverse := e.reverser()
	return func(x vector, mask int) vector {
		if mask == e.lanes()-1 {
			return reverse(x)
		}
		if mask*e.wordBytes >= halfBytes {
			x = e.extract(x, x, halfBytes)
		}
		r, isNeeded := reversals[mask*e.wordBytes%halfBytes]
		if !isNeeded {
			return x
		}
		swapped := newVector()
		e.emit(r.mnemonic, x.as(r.laneBytes), swapped.as(r.laneBytes))
		return swapped
	}
}

// longestHalf is the size of half the rows of an unrolled network, at most.
const longestHalf = mostUnrolledRows / 2 * vectorBytes

// padding returns a table of all ones before its middle, longestHalf bytes in, and zeros after.
func (e emitter) padding() scalar {
	return e.table("padding", 2*longestHalf, func(i int) byte {
		if i < longestHalf {
			return 0xff
		}
		return 0
	})
}

// network sorts between rows/2 and rows vectors' worth of words.
//
// It loads half its rows from each end of the input, and the words that both halves hold
// become padding in the second. A row that would be stored past the end is rotated and
// moved back to end with the input. The rows before it then overwrite its other lanes.
func (e emitter) network(rows int) {
	c, src, size := e.branchingCode(), e.base("src"), e.length("src").times(e.wordBytes)
	end, padding := e.compute("ADD", size, src), e.compute("ADD", size, e.padding())
	fromEnd := func(i int) int { return (i - rows) * vectorBytes }
	words := c.convert(encoding, rows, func(i int) vector {
		if i < rows/2 {
			return e.load(src, i*vectorBytes)
		}
		return e.load(end, fromEnd(i))
	})

	m := e.machine(e.laneSwapper())
	m.Spare += branchingRegisters - 2 // the flip and one row are counted already
	keys := c.convert(decoding, rows, m.Sort(rows, func(i int) vector {
		if i < rows/2 {
			return words(i)
		}
		return e.op(or, words(i), e.load(padding, longestHalf-rows/2*vectorBytes+fromEnd(i)))
	}))

	dst, last := e.base("dst"), e.compute("ADD", size, e.number(-vectorBytes))
	rotations := e.table("rotations", 2*longestHalf, func(i int) byte { return byte(i % vectorBytes) })
	for i := rows - 1; i >= rows/2; i-- {
		x, offset := keys(i), last // where the last row always goes
		if i < rows-1 {
			offset = e.least(last, e.number(i*vectorBytes))
		}
		rotated := e.lookUp([]vector{x}, e.moveIndexed(loadAtByte, newVector(), rotations, offset))
		e.moveIndexed(storeAtByte, rotated, dst, offset)
	}
	e.storeEach(dst, rows/2, keys)
	e.finish()
}

// storeEach stores n vectors, and asks for each only when it is needed.
func (e emitter) storeEach(p scalar, n int, value func(i int) vector) {
	for i := 0; i < n; i += 2 {
		xs := []vector{value(i)}
		if i+1 < n {
			xs = append(xs, value(i+1))
		}
		e.store(p, i*vectorBytes, xs...)
	}
}

// merge compares the next words of a with those of b, reversed. The lesser of
// each pair are the least of them all, and form a bitonic run.
func (e emitter) merge(c code) {
	const rows, roundBytes = contract.MergeVectors, contract.MergeVectors * vectorBytes
	dst, a, b, reverse := e.stream("dst"), e.stream("a"), e.stream("b"), e.reverser()
	lastRound := func(s stream, name string) scalar {
		return e.compute("SUB", imm(roundBytes), e.compute("ADD", e.length(name).times(e.wordBytes), s.at))
	}
	lastA, lastB := lastRound(a, "a"), lastRound(b, "b")

	done, round := e.newLabel("done"), e.place(e.newLabel("round"))
	e.compare(a.at, lastA)
	e.branch("BGT", done)
	e.compare(b.at, lastB)
	e.branch("BGT", done)
	least, others := each(a.read(rows), c.encode), each(each(b.peek(0, rows), reverse), c.encode)
	slices.Reverse(others)
	var fromB []vector
	for i, other := range others {
		fromB = append(fromB, e.op(above, least[i], other))
		e.into(least[i], insert, other, fromB[i])
	}
	// A mask holds minus one in each of the lanes that are summed.
	summed := e.summable()
	taken := e.compute("NEGW", summed.sum(fold(fromB, summed.by(add))))
	if summed.wordBytes == 2 {
		e.emit("MOVHU", taken, taken)
	}
	e.emit("SUB", taken.times(summed.wordBytes), a.at)
	e.emit("ADD", taken.times(summed.wordBytes), b.at)
	sorted := e.machine(nil).SortBitonic(rows, func(i int) vector { return least[i] })
	e.storeEach(dst.at, rows, func(i int) vector { return c.decode(sorted(i)) })
	dst.skip(rows * e.lanes())
	e.branch("B", round)

	e.place(done)
	e.finish(e.indexIn("a", a.at), e.indexIn("b", b.at))
}
