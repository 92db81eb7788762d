package main

// A stream is a place that moves through a slice. Its elements are as long as the
// emitter's words, or half that.
type stream struct {
	e            emitter
	at           scalar
	elementBytes int
}

func (e emitter) stream(slice string) stream { return e.streamOf(slice, e.wordBytes) }

func (e emitter) streamOf(slice string, elementBytes int) stream {
	return stream{e, e.base(slice), elementBytes}
}

// from returns a stream that starts at p, and leaves that register as it is.
func (e emitter) from(p scalar) stream { return stream{e, e.compute("MOVD", p), e.wordBytes} }

// indexIn returns the index of the word at p in a slice.
func (e emitter) indexIn(slice string, p scalar) scalar {
	return e.compute("LSR", imm(log2(e.wordBytes)), e.compute("SUB", e.base(slice), p))
}

// ahead returns a second stream, so many elements further on.
func (s stream) ahead(elements scalar) stream {
	s.at = s.e.compute("ADD", elements.times(s.elementBytes), s.at)
	return s
}

func (s stream) skip(elements int)      { s.e.emit("ADD", imm(elements*s.elementBytes), s.at) }
func (s stream) skipBy(elements scalar) { s.e.emit("ADD", elements.times(s.elementBytes), s.at) }

func (s stream) isNarrow() bool { return s.elementBytes < s.e.wordBytes }

// peek returns n vectors of words, from so many elements on.
func (s stream) peek(from, n int) []vector {
	offset := from * s.elementBytes
	if !s.isNarrow() {
		return s.e.loadAll(s.at, offset, n)
	}
	elements := s.e.inLanesOf(s.elementBytes)
	if n > 1 {
		return elements.resize(s.e.loadAll(s.at, offset, n/2), s.e.wordBytes)
	}
	half, x := newVector(), newVector()
	s.e.emit("FMOVD", at(s.at, offset), half.whole())
	s.e.emit("VUXTL", half.lowHalfAs(s.elementBytes), x.as(s.e.wordBytes))
	return []vector{x}
}

func (s stream) read(n int) []vector {
	xs := s.peek(0, n)
	s.skip(n * s.e.lanes())
	return xs
}

func (s stream) write(xs []vector) {
	elements := s.e.resize(xs, s.elementBytes)
	if s.isNarrow() && len(xs) == 1 {
		s.e.emit("FMOVD", elements[0].whole(), at(s.at, 0))
	} else {
		s.e.store(s.at, 0, elements...)
	}
	s.skip(len(xs) * s.e.lanes())
}

// eachBatch takes the whole vectors from left, first by batches and then one at a time.
func (e emitter) eachBatch(left scalar, body func(vectors int)) {
	for _, vectors := range []int{batchVectors, 1} {
		e.repeat(left, vectors*e.lanes(), func() { body(vectors) })
	}
}

// lastVector returns the stream of the last vector of n words, which may overlap the one
// before it.
func (s stream) lastVector(n scalar) stream {
	return s.ahead(s.e.compute("SUB", imm(s.e.lanes()), n))
}
