package main

import (
	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// offsetBytes is the size of an int.
const offsetBytes = 8

// A segmentSorter holds the registers of the routine that sorts segments, one in each lane.
type segmentSorter struct {
	emitter
	file       *network.RegisterFile[vector]
	code       code
	rowNumbers scalar

	dsts, srcs  []scalar // of the present segments
	laneLengths vector   // their lengths, in every byte of a lane
}

func (e emitter) sortSegments(c code) {
	keys, offsets := e.base("keys"), e.streamOf("offsets", offsetBytes)
	dst := e.compute("SUB", e.compute("MOVD", at(offsets.at, 0)).times(e.wordBytes), e.base("dst"))
	s := segmentSorter{emitter: e, file: e.machine(nil).RegisterFile(contract.MaxSegmentWords), code: c, rowNumbers: e.rowNumbers()}
	long, bit, none, everyByte := e.number(0), e.number(1), e.number(0), e.number(oneInEveryByte)

	e.repeat(e.length("offsets"), e.lanes(), func() {
		tallest, start := e.number(0), e.compute("MOVD", at(offsets.at, 0))
		s.laneLengths = newVector()
		for column := range e.lanes() {
			end := e.compute("MOVD", at(offsets.at, (column+1)*offsetBytes))
			words := e.compute("SUB", start, end)
			e.compare(words, imm(contract.MaxSegmentWords))
			e.emit("ORR", e.compute("CSEL", literal("GT"), bit, none), long)
			e.emit("CSEL", literal("GT"), none, words, words)
			e.emit("ADD", bit, bit)
			e.noteHeight(s.laneLengths, tallest, everyByte, column, words)
			s.dsts = append(s.dsts, e.compute("ADD", start.times(e.wordBytes), dst))
			s.srcs = append(s.srcs, e.compute("ADD", start.times(e.wordBytes), keys))
			start = end
		}
		e.byHeight(tallest, network.SegmentHeights, s.sort)
		offsets.skip(e.lanes())
	})
	e.finish(long)
}

// sort sorts a vector of segments, and stores each over the padding of those before. Every height
// is a whole number of vectors, so each block has one for each segment.
func (s *segmentSorter) sort(height int) {
	blocks := s.file.SortSegments(height,
		func(column, first, _ int) vector { return s.code.encode(s.load(s.srcs[column], first*s.wordBytes)) },
		func(x vector, row int) vector { return s.padRow(x, row, s.rowNumbers, s.laneLengths) })
	for column, dst := range s.dsts {
		s.storeEach(dst, len(blocks), func(i int) vector { return s.code.decode(blocks[i].Vector(column)) })
	}
}
