package main

import (
	"slices"
	"strings"
)

// The operations here take more than one instruction, or an odd one. They return their
// result in a new register.

func (f *function) load(p scalar, offset int) vector { return f.loadAll(p, offset, 1)[0] }

// loadAll loads n vectors, each two of them into consecutive registers.
func (f *function) loadAll(p scalar, offset, n int) (xs []vector) {
	for len(xs) < n {
		next, place := newVectors(min(n-len(xs), 2)), at(p, offset+len(xs)*vectorBytes)
		if len(next) == 2 {
			f.emit("FLDPQ", place, pair(next[0].whole(), next[1].whole()))
		} else {
			f.emit("FMOVQ", place, next[0].whole())
		}
		xs = append(xs, next...)
	}
	return xs
}

func (f *function) store(p scalar, offset int, xs ...vector) {
	for next := range slices.Chunk(xs, 2) {
		if len(next) == 2 {
			f.emit("FSTPQ", pair(next[0].whole(), next[1].whole()), at(p, offset))
		} else {
			f.emit("FMOVQ", next[0].whole(), at(p, offset))
		}
		offset += len(next) * vectorBytes
	}
}

// splat returns a word in every lane.
func (e emitter) splat(word scalar) vector {
	x := newVector()
	e.emit("VDUP", word, x.as(e.wordBytes))
	return x
}

func (e emitter) splatParam(name string) vector { return e.splat(e.param(name)) }
func (e emitter) constant(word int) vector      { return e.splat(e.number(word)) }

// loadSplat returns the word at p in every lane.
func (e emitter) loadSplat(p scalar) vector {
	x := newVector()
	e.emit("VLD1R", at(p, 0), compose("[%v]", x.as(e.wordBytes)))
	return x
}

// loadWord returns the word at a place.
func (e emitter) loadWord(place operand) scalar { return e.compute(loads[e.wordBytes], place) }

func (e emitter) storeWord(word scalar, place operand) { e.emit(stores[e.wordBytes], word, place) }

// rightBy returns the operand with which shift moves words right.
func (e emitter) rightBy(bits scalar) vector { return e.splat(e.compute("NEG", bits)) }

func (e emitter) firstLane(x vector) scalar { return e.compute("VMOV", x.lane(e.wordBytes, 0)) }

// summable returns the emitter whose lanes sum takes. No instruction adds across 64-bit lanes
// and no count needs so many bits, so those are taken as two.
func (e emitter) summable() emitter { return e.inLanesOf(min(e.wordBytes, 4)) }

// sum adds up the lanes of x, in 32 bits.
func (e emitter) sum(x vector) scalar {
	sum := newVector()
	e.emit(map[int]string{2: "VUADDLV", 4: "VADDV"}[e.wordBytes], x.as(e.wordBytes), compose("V%v", sum))
	return e.compute("FMOVS", sum.whole())
}

// There is no minimum or maximum of 64-bit lanes. A saturating subtraction gives the way
// to both, where a comparison would need two blends and a copy of its mask.

func (e emitter) minInto(d, a, b vector) vector {
	if e.wordBytes == 8 {
		return e.into(d, subtract, a, e.op(excess, a, b))
	}
	return e.into(d, minimum, a, b)
}

func (e emitter) maxInto(d, a, b vector) vector {
	if e.wordBytes == 8 {
		return e.into(d, add, b, e.op(excess, a, b))
	}
	return e.into(d, maximum, a, b)
}

func (e emitter) min(a, b vector) vector { return e.minInto(newVector(), a, b) }
func (e emitter) max(a, b vector) vector { return e.maxInto(newVector(), a, b) }

// minMax is the compare-exchange that networks are made of.
func (e emitter) minMax(a, b vector) (lo, hi vector) {
	switch {
	case e.implementation == float:
		return e.op(floatMinimum, a, b), e.op(floatMaximum, a, b)
	case e.wordBytes == 8:
		distance := e.op(excess, a, b)
		return e.op(subtract, a, distance), e.op(add, b, distance)
	default:
		return e.min(a, b), e.max(a, b)
	}
}

// lookUp returns the bytes of a table, in consecutive registers, at the given indexes.
func (e emitter) lookUp(table []vector, indexes vector) vector {
	x, list := newVector(), []operand{}
	for _, part := range table {
		list = append(list, part.as(1))
	}
	e.emit("VTBL", indexes.as(1), compose("[%v"+strings.Repeat(", %v", len(list)-1)+"]", list...), x.as(1))
	return x
}

// extract returns the vector that starts so many bytes into a, and goes on into b.
func (e emitter) extract(a, b vector, bytes int) vector {
	x := newVector()
	e.emit("VEXT", imm(bytes), b.as(1), a.as(1), x.as(1))
	return x
}

// reverser returns the function that reverses the words of a vector.
func (e emitter) reverser() func(vector) vector {
	if e.wordBytes == 8 {
		return func(x vector) vector { return e.extract(x, x, 8) }
	}
	indexes := e.load(e.table(e.sized("reversal"), vectorBytes, func(i int) byte { return byte(i ^ (vectorBytes - e.wordBytes)) }), 0)
	return func(x vector) vector { return e.lookUp([]vector{x}, indexes) }
}

// resize returns the words of xs in lanes of the same size, twice or half that. An odd
// vector is narrowed into a low half.
func (e emitter) resize(xs []vector, laneBytes int) (resized []vector) {
	switch {
	case laneBytes > e.wordBytes:
		for _, x := range xs {
			low, high := newVector(), newVector()
			e.emit("VUXTL", x.lowHalfAs(e.wordBytes), low.as(laneBytes))
			e.emit("VUXTL2", x.as(e.wordBytes), high.as(laneBytes))
			resized = append(resized, low, high)
		}
	case laneBytes < e.wordBytes:
		for two := range slices.Chunk(xs, 2) {
			resized = append(resized, e.inLanesOf(laneBytes).op(evenLanes, two[0], two[len(two)-1]))
		}
	default:
		resized = xs
	}
	return resized
}

// each returns f of each vector.
func each(xs []vector, f func(vector) vector) []vector {
	results := make([]vector, len(xs))
	for i, x := range xs {
		results[i] = f(x)
	}
	return results
}

// fold combines vectors in a balanced tree, which keeps the chains short.
func fold(xs []vector, combine func(a, b vector) vector) vector {
	if len(xs) == 1 {
		return xs[0]
	}
	return combine(fold(xs[:len(xs)/2], combine), fold(xs[len(xs)/2:], combine))
}

// by returns an operation as a function.
func (e emitter) by(o operation) func(a, b vector) vector {
	return func(a, b vector) vector { return e.op(o, a, b) }
}
