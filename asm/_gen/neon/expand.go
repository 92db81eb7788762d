package main

import (
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// expand writes as much as it may for each count, however small. That is cheaper than a loop of
// unpredictable length.
func (e emitter) expand(c code) {
	word, one, dst, counts := e.splatParam("first"), e.constant(1), e.stream("dst"), e.inLanesOf(4).stream("counts")
	last := e.compute("SUB", imm(contract.ExpandSlackBytes), dst.ahead(e.length("dst")).at)
	countsEnd := counts.ahead(e.length("counts")).at

	done, value := e.newLabel("done"), e.place(e.newLabel("value"))
	next := dst.ahead(e.compute("MOVWU", at(counts.at, 0))).at
	e.compare(next, last)
	e.branch("BHI", done)
	keys := slices.Repeat([]vector{c.decode(word)}, contract.ExpandSlackBytes/vectorBytes)
	copies := e.place(e.newLabel("copies"))
	dst.write(keys)
	e.compare(dst.at, next)
	e.branch("BLO", copies)
	e.emit("MOVD", next, dst.at)
	e.into(word, add, word, one)
	counts.skip(1)
	e.compare(counts.at, countsEnd)
	e.branch("BLO", value)

	e.place(done)
	e.finish(counts.e.indexIn("counts", counts.at), e.indexIn("dst", dst.at))
}
