package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The cases here are the stages of radix passes and of sorts with a payload. Words of 16 bits
// have none in assembly.

func emptyColumns() (cursors []uint32) {
	for column := range caseBuckets {
		cursors = append(cursors, uint32(stage.MaxHeight*caseBuckets+column))
	}
	return cursors
}

func (l *caseList[W]) addColumns() {
	cells, cursors := make([]W, stage.MaxHeight*caseBuckets+1), emptyColumns()
	stage.Twins[W]().ScatterColumns(cells, l.src, l.digits, cursors, caseBuckets, l.other, nil)
	for i := range cells {
		cells[i] = cells[i]>>3 | ^W(0)>>2 + 1 // the bits of a positive, normal float
	}
	l.add("columns", func(r *stage.Routines[W]) { r.Columns(l.dst, cells, cursors, caseBuckets, 0) })
	if stage.Assemble(l.implementations, l.target, []string{"float"}).FloatColumns == nil {
		return
	}
	l.addAs("columns, as floats", "float", caseWords, func(r *stage.Routines[W]) {
		columns := r.FloatColumns
		if columns == nil {
			columns = r.Columns
		}
		columns(l.dst, cells, cursors, caseBuckets, 0)
	})
}

func (l *caseList[W]) addSegments() {
	const length = caseWords / stage.MarkWords
	keys, offsets := slices.Concat(l.src, l.src[:stage.MaxSegmentWords]), make([]int, stage.MarkWords+1)
	for i := range offsets {
		offsets[i] = i * length
	}
	l.add("segments", func(r *stage.Routines[W]) { r.SortSegments(l.dst, keys, offsets, 0, l.integers.Flip, 0) })
}

func (l *caseList[W]) addDigits() {
	one, digits := W(math.Float64bits(1)), make([]uint16, caseWords)
	if raw.Size[W]() == 4 {
		one = W(math.Float32bits(1))
	}
	for _, name := range []string{"linear digits", "quantile digits", "linear digits by value", "quantile digits by value"} {
		var d stage.Digit[W]
		d.Reset(l.sorted[1], l.sorted[caseWords-2], caseBuckets)
		if strings.HasSuffix(name, "by value") {
			d.ResetByValue(l.floats.Encode(0), l.floats.Encode(one), caseBuckets, l.floats)
		}
		if strings.HasPrefix(name, "quantile") {
			d.Bend(caseBuckets, []stage.Knot{{}, {Cell: d.Cells() / 4, Below: 0.5}})
		}
		l.add(name, func(r *stage.Routines[W]) { r.Digits(digits, l.src, &d) })
	}
}

// addScatters includes the resetting of their cursors, which costs both sides the same.
func (l *caseList[W]) addScatters() {
	const bucketRoom = 32
	starts, cursors := make([]int, caseBuckets), make([]int, caseBuckets)
	for i := range starts {
		starts[i] = i * bucketRoom
	}
	l.add("scatter", func(r *stage.Routines[W]) {
		copy(cursors, starts)
		r.Scatter(l.dst, l.src, l.digits, cursors)
	})
	pairs := make([][2]W, caseBuckets*bucketRoom)
	l.add("scatter pairs", func(r *stage.Routines[W]) {
		copy(cursors, starts)
		r.ScatterPairs(pairs, l.src, l.sorted, l.digits, cursors)
	})
	empty, columns := emptyColumns(), emptyColumns()
	l.add("scatter to columns", func(r *stage.Routines[W]) {
		copy(columns, empty)
		r.ScatterColumns(l.dst, l.src, l.digits, columns, caseBuckets, l.other, l.sorted)
	})

	// The buffers start at every level, as they are in the course of a long pass.
	block := 8 * stage.GroupBytes / raw.Size[W]()
	levels, buffered := make([][2]uint32, caseBuckets), make([][2]uint32, caseBuckets)
	for i := range levels {
		levels[i] = [2]uint32{uint32(i*block + i*block/caseBuckets), uint32((i + 1) * block)}
	}
	buffers, labels := make([]W, caseBuckets*block), make([]uint16, caseBuckets)
	l.add("scatter to blocks", func(r *stage.Routines[W]) {
		copy(buffered, levels)
		r.ScatterBlocks(l.dst, labels, l.src, l.digits, buffers, buffered, block)
	})
	l.addAs("copy a block", "lookahead", block, func(r *stage.Routines[W]) { r.CopyBlock(l.dst[:block], l.other[:block], buffers) })
}

func (l *caseList[W]) addGathers() {
	const positionBits, mask = 9, caseWords - 1
	short, long, pairs := make([]uint32, caseWords), make([]uint64, caseWords), make([][2]W, caseWords)
	for i, word := range l.src {
		short[i], long[i] = uint32(word), uint64(word)
	}
	l.add("gather by 32 bits", func(r *stage.Routines[W]) { r.Gather32(l.dst, l.src, short, mask) })
	l.add("gather by 64 bits", func(r *stage.Routines[W]) { r.Gather64(l.dst, l.src, long, mask) })
	l.add("gather pairs by 32 bits", func(r *stage.Routines[W]) { r.GatherPairs32(l.dst, l.other, pairs, short, mask) })
	l.add("gather pairs by 64 bits", func(r *stage.Routines[W]) { r.GatherPairs64(l.dst, l.other, pairs, long, mask) })
	l.add("unzip", func(r *stage.Routines[W]) { r.Unzip(l.dst, l.other, pairs) })

	packed32, packed64, drop := slices.Clone(short), slices.Clone(long), uint64(8*raw.Size[W]()-32+positionBits)
	l.add("pack into 32 bits", func(r *stage.Routines[W]) { r.Pack32(packed32, l.src, 0, drop, positionBits, 0) })
	l.add("pack into 64 bits", func(r *stage.Routines[W]) { r.Pack64(packed64, l.src, 0, drop, positionBits, 0) })
}

// addRanks takes sizes on both sides of where packing and a network overtake them.
func (l *caseList[W]) addRanks() {
	var ranks stage.Ranks
	byRank := func(name string, n int, code order.Code[W], payloadBytes int, routine func(*stage.Routines[W]) stage.SortByRank[W]) {
		keys, payload, t := slices.Clone(l.src[:n]), raw.Slice[byte](l.other)[:n*payloadBytes], code.Ties()
		l.addAs(fmt.Sprintf(name, n), "", n, func(r *stage.Routines[W]) {
			routine(r)(keys, payload, t.Negative, t.Flip, t.Offset, t.Min, t.Max, t.Zero)
		})
	}
	with32 := func(r *stage.Routines[W]) stage.SortByRank[W] { return r.SortByRank32 }
	with64 := func(r *stage.Routines[W]) stage.SortByRank[W] { return r.SortByRank64 }
	for _, n := range []int{4, 16, 32, 64} {
		l.addAs(fmt.Sprint("rank of ", n), "", n, func(r *stage.Routines[W]) { r.Rank(&ranks, l.src[:n], 0, l.integers.Flip, 0, 0, 0, 0) })
		byRank("sort by rank of %d, with 64 bits", n, l.integers, 8, with64)
	}
	byRank("sort by rank of %d floats, with 32 bits", 16, l.floats, 4, with32)
}

func (l *caseList[W]) addMarks() {
	words, others, middle, marks := l.dst[:caseWords], l.other[:caseWords], l.median(), make([]uint64, caseWords/stage.MarkWords)
	stage.Twins[W]().Mark(marks, l.src, 0, middle)
	l.add("mask", func(r *stage.Routines[W]) { r.Mask(words, middle) })
	l.add("tie", func(r *stage.Routines[W]) { r.Tie(words, 1, middle, 2) })
	l.add("find a tie", func(r *stage.Routines[W]) { r.FindTie(l.sorted, ^W(0)) })
	l.add("mark", func(r *stage.Routines[W]) { r.Mark(marks, l.src, 0, middle) })
	l.add("sift", func(r *stage.Routines[W]) { r.Sift(words, others, l.src, marks) })
}
