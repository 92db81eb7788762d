package main

import "github.com/lanesort/lanesort/asm/_gen/contract"

// NEON has no scatter or gather. These move one word at a time, and are in assembly to be
// free of bounds checks, and to load and store by pairs.

// scatterWords make a batch. It advances all its cursors before it stores any word, so that
// no cursor is loaded while an earlier store's address is unknown.
const scatterWords = 8

var (
	pairLoads  = map[int]string{4: "LDPW", 8: "LDP"}
	pairStores = map[int]string{4: "STPW", 8: "STP"}
)

// peekWords loads elements into general registers: one, or an even number.
func (s stream) peekWords(from, n int) (words []scalar) {
	for len(words) < n {
		place := at(s.at, (from+len(words))*s.elementBytes)
		if load, ok := pairLoads[s.elementBytes]; ok && n > 1 {
			a, b := newScalar(), newScalar()
			s.e.emit(load, place, pair(a, b))
			words = append(words, a, b)
		} else {
			words = append(words, s.e.compute(loads[s.elementBytes], place))
		}
	}
	return words
}

func (s stream) readWords(n int) []scalar {
	words := s.peekWords(0, n)
	s.skip(n)
	return words
}

// writeWords writes an even number of elements.
func (s stream) writeWords(words []scalar) {
	for i := 0; i < len(words); i += 2 {
		s.e.emit(pairStores[s.elementBytes], pair(words[i], words[i+1]), at(s.at, i*s.elementBytes))
	}
	s.skip(len(words))
}

// eachDigitBatch hands body the digits, first by batches of a size and then one at a time.
func (e emitter) eachDigitBatch(size int, body func(digits []scalar)) {
	digits, left := e.streamOf("digits", 2), e.length("digits")
	for _, n := range []int{size, 1} {
		e.repeat(left, n, func() { body(digits.readWords(n)) })
	}
}

// advance returns the cursors of some digits, and adds one to each.
func (e emitter) advance(cursors scalar, digits []scalar) (places []scalar) {
	for _, digit := range digits {
		place := e.compute("MOVD", element(cursors, digit, 8))
		e.emit("MOVD", e.compute("ADD", imm(1), place), element(cursors, digit, 8))
		places = append(places, place)
	}
	return places
}

func (e emitter) scatter() {
	dst, src, cursors := e.base("dst"), e.stream("src"), e.base("cursors")
	e.eachDigitBatch(scatterWords, func(digits []scalar) {
		places := e.advance(cursors, digits)
		for i, word := range src.readWords(len(digits)) {
			e.storeWord(word, element(dst, places[i], e.wordBytes))
		}
	})
	e.finish()
}

func (e emitter) scatterPairs() {
	dst, src, payload, cursors := e.base("dst"), e.stream("src"), e.stream("payload"), e.base("cursors")
	e.eachDigitBatch(scatterWords, func(digits []scalar) {
		places := e.advance(cursors, digits)
		for first := 0; first < len(places); first += 2 {
			n := min(len(places), 2) // there are too few registers for a whole batch
			keys, values := src.peekWords(first, n), payload.peekWords(first, n)
			for i, place := range places[first:][:n] {
				e.emit(pairStores[e.wordBytes], pair(keys[i], values[i]), at(e.compute("ADD", place.times(2*e.wordBytes), dst), 0))
			}
		}
		src.skip(len(places))
		payload.skip(len(places))
	})
	e.finish()
}

func (e emitter) scatterColumns() {
	cells, src, cursors, stride, spill := e.base("cells"), e.stream("src"), e.base("cursors"), e.param("stride"), e.stream("spill")
	toNext := e.compute("SUB", src.at, e.base("next"))
	e.eachDigitBatch(scatterWords, func(digits []scalar) {
		if len(digits) > 1 {
			e.emit("PRFM", at(e.compute("ADD", toNext, src.at), 0), literal("PLDL2KEEP"))
		}
		var places []scalar
		for i, digit := range digits {
			place, full := e.compute("MOVWU", element(cursors, digit, 4)), e.newLabel("full")
			e.emit("SUBS", stride, place)
			e.branch("BMI", full)
			e.aside(full, func() { e.emit("MOVW", place, element(cursors, digit, 4)) }, func() {
				// The word goes to the spill now, and with its batch to the spare cell.
				e.storeWord(e.loadWord(at(src.at, i*e.wordBytes)), at(spill.at, 0))
				spill.skip(1)
				e.emit("LSL", imm(log2(contract.MaxHeight)), stride, place)
			})
			places = append(places, place)
		}
		for i, word := range src.readWords(len(digits)) {
			e.storeWord(word, element(cells, places[i], e.wordBytes))
		}
	})
	e.finish(e.indexIn("spill", spill.at))
}

// scatterBlocks stores each word at once, since it may fill its buffer. It keeps a cursor
// and its end in one register, where they are equal if the buffer is full.
func (e emitter) scatterBlocks() {
	const batch = scatterWords / 2 // each word has its own copy of the flush
	dst, labels, src := e.stream("dst"), e.streamOf("labels", 2), e.stream("src")
	buffers, cursors, block := e.base("buffers"), e.base("cursors"), e.param("block")
	low := func(cursor scalar) operand { return compose("%v.UXTW<<%v", cursor, plain(log2(e.wordBytes))) }
	e.eachDigitBatch(batch, func(digits []scalar) {
		for i, word := range src.readWords(len(digits)) {
			cursor, full := e.compute("MOVD", element(cursors, digits[i], 8)), e.newLabel("full")
			e.storeWord(word, compose("(%v)(%v)", buffers, low(cursor)))
			e.emit("ADD", imm(1), cursor)
			e.branch("CBZW", full, e.compute("EOR", compose("%v>>32", cursor), cursor))
			e.aside(full, func() {}, func() {
				e.emit("MOVH", digits[i], at(labels.at, 0))
				labels.skip(1)
				e.emit("SUB", block, cursor)
				e.copyGroups(dst, stream{e, e.compute("ADD", low(cursor), buffers), e.wordBytes}, e.compute("MOVD", block), func() {})
			})
			e.emit("MOVD", cursor, element(cursors, digits[i], 8))
		}
	})
	e.finish(e.inLanesOf(2).indexIn("labels", labels.at))
}

// copyGroups copies n words, and calls ahead once for each group.
func (e emitter) copyGroups(dst, src stream, n scalar, ahead func()) {
	e.repeat(n, contract.GroupBytes/e.wordBytes, func() {
		ahead()
		dst.write(src.read(groupVectors))
	})
}

func (e emitter) copyBlock() {
	const cacheLine = 64
	next := e.stream("next")
	e.copyGroups(e.stream("dst"), e.stream("src"), e.length("src"), func() {
		for offset := 0; offset < contract.GroupBytes; offset += cacheLine {
			e.emit("PRFM", at(next.at, offset), literal("PLDL1KEEP"))
		}
		next.skip(contract.GroupBytes / e.wordBytes)
	})
	e.finish()
}
