package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

// The routines here compare each key with every other, and count how many come before it.

// A ranker holds the registers of such a routine.
type ranker struct {
	emitter
	n            scalar
	words, ranks scalar // arrays on the stack
}

func (e emitter) ranker() ranker {
	return ranker{e, e.length("keys"), e.rankedArray(), e.rankedArray()}
}

func (e emitter) rankedArray() scalar { return e.localArray(contract.MaxRanked * e.wordBytes) }

func (e emitter) rank() {
	r, ranks := e.ranker(), e.param("ranks")
	r.encode(r.keep(e.base("keys")))
	r.countRanks()
	r.eachPlace(func(i, place scalar) { e.inLanesOf(1).storeWord(place, element(ranks, i, 1)) })
	e.finish()
}

// sortByRank returns the routine for payloads of a size.
func sortByRank(payloadBytes int) func(emitter) {
	return func(e emitter) {
		r, keys, payload := e.ranker(), e.base("keys"), e.base("payload")
		carried := r
		carried.emitter = e.inLanesOf(payloadBytes)
		keptKeys, keptPayload := r.keep(keys), carried.keep(payload)
		r.encode(keptKeys)
		r.countRanks()
		r.eachPlace(func(i, place scalar) {
			r.moveElement(keys, place, keptKeys, i)
			carried.moveElement(payload, place, keptPayload, i)
		})
		e.finish()
	}
}

func (r ranker) moveElement(dst, to, src, from scalar) {
	r.storeWord(r.loadWord(element(src, from, r.wordBytes)), element(dst, to, r.wordBytes))
}

// keep copies n words to the stack, in whole vectors, and returns where. It reads nothing beyond
// them: the last vector is loaded lane by lane, and repeats the last word.
func (r ranker) keep(words scalar) (kept scalar) {
	kept = r.rankedArray()
	dst, src, lastLane := r.from(kept), r.from(words), r.compute("SUB", imm(1), r.n)
	r.repeat(lastLane, r.lanes(), func() { dst.write(src.read(1)) })
	x := r.loadSplat(src.at)
	for lane := 1; lane < r.lanes(); lane++ {
		r.emit("VLD1", at(src.ahead(r.least(lastLane, r.number(lane))).at, 0), x.lane(r.wordBytes, lane))
	}
	r.store(dst.at, 0, x)
	return kept
}

// encode writes the words of the keys. Their last vector is padded with the greatest word, which
// comes before none of them.
func (r ranker) encode(keys scalar) {
	dst, src, left, flip := r.from(r.words), r.from(keys), r.compute("SUB", imm(1), r.n), r.splatParam("flip")
	encodeAll := func(wordOf func(vector) vector) {
		r.repeat(left, r.lanes(), func() { dst.write(each(src.read(1), wordOf)) })
		absent := r.table("absent", 2*vectorBytes, func(i int) byte { return byte(-(i / vectorBytes)) })
		isAbsent := r.load(r.compute("SUB", left.times(r.wordBytes), absent), vectorBytes-r.wordBytes)
		r.store(dst.at, 0, r.op(or, wordOf(src.peek(0, 1)[0]), isAbsent))
	}
	floats := r.newLabel("floats")
	r.branch("CBNZ", floats, r.param("negative"))
	r.aside(floats, func() { encodeAll(r.integerCode(flip, r.splatParam("offset")).encode) }, func() {
		c, tie := r.wholeCode(flip), r.tier()
		encodeAll(func(key vector) vector { return tie(c.encode(key)) })
	})
}

// countRanks takes the words in batches of vectors, and last the vectors that make no batch.
func (r ranker) countRanks() {
	end := r.from(r.words).ahead(r.n).at
	batch, ranks, counted := r.from(r.words), r.from(r.ranks), r.newLabel("counted")
	table := r.wordTable("laterLanes", r.lanes()*r.lanes(), func(i int) int {
		if i%r.lanes() > i/r.lanes() {
			return -1
		}
		return 0
	})
	laterLanes := r.loadAll(table, 0, r.lanes()-1)

	next := r.place(r.newLabel("batch"))
	leftBytes := r.compute("SUB", batch.at, end)
	for vectors := 1; vectors < batchVectors; vectors++ {
		more := r.newLabel("more")
		r.compare(leftBytes, imm(vectors*vectorBytes))
		r.branch("BGT", more)
		ranks.write(r.countBatch(batch, vectors, laterLanes, end))
		r.branch("B", counted)
		r.place(more)
	}
	ranks.write(r.countBatch(batch, batchVectors, laterLanes, end))
	batch.skip(batchVectors * r.lanes())
	r.compare(batch.at, end)
	r.branch("BLO", next)
	r.place(counted)
}

// countBatch returns the ranks of some vectors among the words up to end. A word comes before
// those that are greater, and before its equals in later lanes and later vectors.
func (r ranker) countBatch(batch stream, vectors int, laterLanes []vector, end scalar) (ranks []vector) {
	xs, others := batch.peek(0, vectors), r.from(r.words)
	ranks = each(xs, func(x vector) vector { return r.op(xor, x, x) })
	// countVector takes the next vector of words, which has an index in the batch or beyond its ends.
	countVector := func(own int) {
		for lane := range r.lanes() {
			word := r.loadSplat(r.compute("ADD", imm(lane*r.wordBytes), others.at))
			for i, x := range xs {
				comparison := above
				if i > own {
					comparison = notBelow
				}
				follows := r.op(comparison, x, word)
				if i == own && lane < len(laterLanes) {
					r.into(follows, insert, r.op(notBelow, x, word), laterLanes[lane])
				}
				r.into(ranks[i], subtract, ranks[i], follows)
			}
		}
		others.skip(r.lanes())
	}
	r.whileBelow(others.at, batch.at, func() { countVector(-1) })
	for own := range vectors {
		countVector(own)
	}
	if vectors == batchVectors { // a shorter batch is the last
		r.whileBelow(others.at, end, func() { countVector(vectors) })
	}
	return ranks
}

// eachPlace calls body with the index of each key, and its rank.
func (r ranker) eachPlace(body func(i, place scalar)) {
	i := r.compute("MOVD", r.n)
	loop := r.place(r.newLabel("place"))
	r.emit("SUB", imm(1), i)
	body(i, r.loadWord(element(r.ranks, i, r.wordBytes)))
	r.branch("CBNZ", loop, i)
}
