package main

import (
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// machine describes NEON to package network. Its sorts alone need xorLanes.
func (e emitter) machine(xorLanes func(x vector, mask int) vector) network.Machine[vector] {
	shuffle := func(from, to, laneBytes int, low, high operation) network.Shuffle[vector] {
		return network.Shuffle[vector]{From: from, To: to, Low: e.inLanesOf(laneBytes).by(low), High: e.inLanesOf(laneBytes).by(high)}
	}
	half := log2(e.lanes()) - 1 // the lane bit that picks a half of the vector
	shuffles := []network.Shuffle[vector]{shuffle(half, half, 8, zipLow, zipHigh)}
	if e.wordBytes == 4 {
		shuffles = append(shuffles,
			shuffle(0, 0, 4, transposeEven, transposeOdd),
			shuffle(0, 1, 4, evenLanes, oddLanes),
			shuffle(1, 0, 4, zipLow, zipHigh))
	}
	return network.Machine[vector]{
		Lanes: e.lanes(), Registers: vectorBank.size, Spare: 5,
		MinMax: e.minMax, XorLanes: xorLanes, Shuffles: shuffles, Reserve: e.reserve,
	}
}

func (e emitter) reserve(n int) network.Stack[vector] {
	// A frame starts after the return address. The slots skip as much again, to be aligned.
	const returnAddressBytes = 8
	e.frameBytes = (n+1)*vectorBytes - returnAddressBytes
	place := func(slot int) literal { return plain((slot+1)*vectorBytes) + "(RSP)" }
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
	reverse := e.reverser()
	return func(x vector, mask int) vector {
		switch mask {
		case 0:
			return x
		case e.lanes() - 1:
			return reverse(x)
		case 1:
			swapped := newVector()
			e.emit("VREV64", x.as(4), swapped.as(4))
			return swapped
		default:
			return e.extract(x, x, 8)
		}
	}
}

// Network sorts between rows/2 and rows vectors' worth of words.
//
// It loads half its rows from each end of the input, and the words that both halves hold
// become padding in the second. A row that would be stored past the end is rotated and
// moved back to end with the input. The rows before it then overwrite its other lanes.
func (e emitter) Network(rows int) {
	halfBytes, longestHalf := rows/2*vectorBytes, slices.Max(network.Rows)/2*vectorBytes
	flip, src, size := e.splatParam("flip"), e.base("src"), e.length("src").times(e.wordBytes)
	end := e.compute("ADD", size, src)
	padding := e.table("padding", 2*longestHalf, func(i int) byte {
		if i < longestHalf {
			return 0xff
		}
		return 0
	})
	e.emit("ADD", size, padding)

	sorted := e.machine(e.laneSwapper()).Sort(rows, func(i int) vector {
		offset := i * vectorBytes
		if offset < halfBytes {
			return e.op(xor, e.load(src, offset), flip)
		}
		offset -= rows * vectorBytes // from the end
		return e.op(or, e.op(xor, e.load(end, offset), flip), e.load(padding, longestHalf-halfBytes+offset))
	})
	keys := func(i int) vector { return e.op(xor, sorted(i), flip) }

	dst, last := e.base("dst"), e.compute("ADD", size, e.number(-vectorBytes))
	rotations := e.table("rotations", 2*longestHalf, func(i int) byte { return byte(i % vectorBytes) })
	for i := rows - 1; i >= rows/2; i-- {
		x, offset := keys(i), last // where the last row always goes
		if i < rows-1 {
			offset = e.number(i * vectorBytes)
			e.compare(last, offset)
			e.emit("CSEL", literal("LT"), last, offset, offset)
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
	// A mask holds minus one for each four bytes.
	taken := e.compute("NEGW", e.sum32(fold(fromB, e.inLanesOf(4).by(add))))
	e.emit("SUB", taken.times(4), a.at)
	e.emit("ADD", taken.times(4), b.at)
	sorted := e.machine(nil).SortBitonic(rows, func(i int) vector { return least[i] })
	e.storeEach(dst.at, rows, func(i int) vector { return c.decode(sorted(i)) })
	dst.skip(rows * e.lanes())
	e.branch("B", round)

	e.place(done)
	e.finish(e.indexIn("a", a.at), e.indexIn("b", b.at))
}
