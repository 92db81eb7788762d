package main

import (
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

const (
	// mostUnrolledRows is where tall networks take over. A few of so many rows spill, which costs
	// less than the passes of those.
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
	place := func(slot int) literal { return plain(first+slot*vectorBytes) + "(RSP)" }
	return network.Stack[vector]{
		Store: func(slot int, x vector) { e.emit("FMOVQ", x.whole(), place(slot)) },
		Load: func(slot int) vector {
			x := newVector()
			e.emit("FMOVQ", place(slot), x.whole())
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

// A rowSource gives each row of a network when it is asked for.
type rowSource = func(i int) vector

// network sorts between rows/2 and rows vectors' worth of keys.
func (e emitter) network(rows int) {
	if rows <= vectorBank.size-spareRegisters {
		e.networkInRegisters(rows)
	} else {
		e.spillingNetwork(rows)
	}
	e.finish()
}

// networkInRegisters converts all its rows at once, so that only that is emitted twice.
func (e emitter) networkInRegisters(rows int) {
	flip := e.splatParam("flip")
	converted := func(way func(code) conversion) func(rowSource) rowSource {
		return func(source rowSource) rowSource {
			xs := make([]vector, rows)
			for i := range xs {
				xs[i] = source(i)
			}
			inPlace := func(c code) { each(xs, func(x vector) vector { return way(c)(x, x) }) }
			e.byCode(flip, inPlace, inPlace)
			return func(i int) vector { return xs[i] }
		}
	}
	encode, decode := func(c code) conversion { return c.encodeInto }, func(c code) conversion { return c.decodeInto }
	e.sortRows(rows, e.base("src"), converted(encode), converted(decode))
}

// spillingNetwork has registers for no more of a code than its flip. Any other code takes a pass
// over dst before the network, and one after.
func (e emitter) spillingNetwork(rows int) {
	src, flip, nothing := e.base("src"), e.splatParam("flip"), func(code) {}
	e.byCode(flip, nothing, func(c code) {
		e.transformInto(e.stream("dst"), e.stream("src"), e.length("src"), c.encode)
		e.emit("MOVD", e.base("dst"), src)
		e.into(flip, xor, flip, flip)
	})
	flipped := func(source rowSource) rowSource {
		return func(i int) vector { return e.op(xor, source(i), flip) }
	}
	e.sortRows(rows, src, flipped, flipped)
	e.byCode(e.splatParam("flip"), nothing, func(c code) { e.transformInto(e.stream("dst"), e.stream("dst"), e.length("src"), c.decode) })
}

// sortRows sorts from src into dst.
//
// It loads half its rows from each end of the input, and the words that both halves hold
// become padding in the second. A row that would be stored past the end is rotated and
// moved back to end with the input. The rows before it then overwrite its other lanes.
func (e emitter) sortRows(rows int, src scalar, encoded, decoded func(rowSource) rowSource) {
	const longestHalf = mostUnrolledRows / 2 * vectorBytes
	size := e.length("src").times(e.wordBytes)
	end := e.compute("ADD", size, src)
	padding := e.table("padding", 2*longestHalf, func(i int) byte {
		if i < longestHalf {
			return 0xff
		}
		return 0
	})
	e.emit("ADD", size, padding)

	fromEnd := func(i int) int { return (i - rows) * vectorBytes }
	words := encoded(func(i int) vector {
		if i < rows/2 {
			return e.load(src, i*vectorBytes)
		}
		return e.load(end, fromEnd(i))
	})
	keys := decoded(e.machine(e.laneSwapper()).Sort(rows, func(i int) vector {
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
