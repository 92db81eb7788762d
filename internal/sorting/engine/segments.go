package engine

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// SortSegments sorts the keys between each two offsets. Those lie within keys, and never decrease.
//
//go:noinline
func (p *Plan) SortSegments(keys Keys, offsets []int) {
	if p.Threads > 1 && len(offsets) > 2 {
		p.ShareSegments(keys, offsets, func(p *Plan, offsets []int) { p.sortSegments(keys, offsets) })
	} else {
		p.sortSegments(keys, offsets)
	}
}

func (p *Plan) sortSegments(keys Keys, offsets []int) {
	switch keys.width {
	case 3:
		sortSegments(p, raw.Slice[uint64](keys.bytes), offsets, keys.kind, Sort64)
	case 2:
		sortSegments(p, raw.Slice[uint32](keys.bytes), offsets, keys.kind, Sort32)
	case 1:
		sortSegments(p, raw.Slice[uint16](keys.bytes), offsets, keys.kind, sort16)
	default:
		sortSegments(p, keys.bytes, offsets, keys.kind, sort8)
	}
}

// ShareSegments divides one or more segments among p's threads by their keys. It calls sort with each
// share, and a plan of that share's threads and scratch.
func (p *Plan) ShareSegments(keys Keys, offsets []int, sort func(p *Plan, offsets []int)) {
	last := len(offsets) - 1
	n := offsets[last] - offsets[0]
	threads := team.Size(p.Threads, n, methodsOf[uint64](p).alone.at(n).Get(recipe.ParallelMinKeys))
	if threads == 1 || last == 1 {
		sort(p, offsets)
		return
	}
	cut := nearest(offsets, offsets[0]+n/threads*(threads/2))
	halves := [2][]int{offsets[:cut+1], offsets[cut:]}
	// The first half's share of the threads is rounded to the nearest.
	first := int(0.5 + float64(threads)*float64(offsets[cut]-offsets[0])/float64(n))
	if first == 0 || first == threads {
		p.ShareSegments(keys, halves[0], sort)
		p.ShareSegments(keys, halves[1], sort)
		return
	}
	team.Run(2, func(i int) {
		share := *p
		share.Threads = [2]int{first, threads - first}[i]
		share.MaxScratch = p.MaxScratch / threads * share.Threads
		share.ShareSegments(keys, halves[i], sort)
	})
}

// nearest returns the index of the offset that is nearest to a position, other than the first and the last.
func nearest(offsets []int, position int) int {
	i, _ := slices.BinarySearch(offsets[1:len(offsets)-2], position)
	if i > 0 && position-offsets[i] < offsets[i+1]-position {
		return i
	}
	return i + 1
}

// A segmentSorter sorts segments of its keys.
type segmentSorter[W order.Word] struct {
	plan    *Plan
	methods *methods[W]
	keys    []W
	kind    order.Kind
	code    order.Code[W]
	sort    sortFunc[W]
}

const (
	// spareWords hold the most keys of a batch, and what the stage writes after them.
	spareWords = (stage.MarkWords + 1) * stage.MaxSegmentWords
	// minBatchedSegments make up for borrowing a spare, and for the last few, which are sorted singly.
	minBatchedSegments = 2 * stage.SegmentGroup
)

func sortSegments[W order.Word](p *Plan, keys []W, offsets []int, kind order.Kind, sort sortFunc[W]) {
	if len(offsets) < 2 {
		return
	}
	m := methodsOf[W](p)
	s := segmentSorter[W]{p, m, keys[:offsets[len(offsets)-1]], kind, m.ties(&p.Options, kind).Code, sort}
	raw.AnnounceWrite(s.keys[offsets[0]:])
	stages := m.alone.at(stage.MaxSegmentWords).Stages
	if hasVectors := raw.Size[W]() >= 4 && stages.Lanes() > 1; hasVectors && len(offsets) > minBatchedSegments {
		offsets = s.sortBatches(stages, offsets)
	}
	s.sortEach(offsets)
}

// sortEach sorts one segment at a time.
func (s *segmentSorter[W]) sortEach(offsets []int) {
	for i, end := range offsets[1:] {
		segment := s.keys[offsets[i]:end]
		if n := len(segment); n <= shortKeys && s.methods.short[n] != nil {
			s.methods.short[n](segment, segment, s.code.Negative, s.code.Flip, s.code.Offset)
		} else if n > 1 {
			s.sort(s.plan, segment, s.kind)
		}
	}
}

// sortBatches sorts a vector of segments at a time where most are short. It returns the offsets of
// those that it has left.
func (s *segmentSorter[W]) sortBatches(stages *stage.Table[W], offsets []int) []int {
	f := scratch.OpenFrame()
	defer f.Close()
	if f.Limit(s.plan.MaxScratch); !f.Reserve(scratch.Size[W](spareWords)) {
		return offsets
	}
	spare := scratch.Numbers[W](f, spareWords)
	for len(offsets) > stage.SegmentGroup {
		n := s.batchSize(offsets)
		if n > 0 {
			s.sortBatch(stages, spare, offsets[:n+1])
		} else {
			n = stage.SegmentGroup
			s.sortEach(offsets[:n+1])
		}
		offsets = offsets[n:]
	}
	return offsets
}

// batchSize returns how many of the first segments make a batch, or 0. They must be short on average,
// and leave keys after them for the stage to read.
func (s *segmentSorter[W]) batchSize(offsets []int) int {
	n := min(len(offsets)-1, stage.MarkWords) &^ (stage.SegmentGroup - 1)
	for n > 0 && (offsets[n]-offsets[0] > n*stage.MaxSegmentWords || offsets[n] > len(s.keys)-stage.MaxSegmentWords) {
		n -= stage.SegmentGroup
	}
	return n
}

// sortBatch sorts the short segments by way of a spare, since the stage writes past the end of each.
// The long ones are sorted where they lie.
func (s *segmentSorter[W]) sortBatch(stages *stage.Table[W], spare []W, offsets []int) {
	first, from := offsets[0], offsets[0]
	for long := stages.SortSegments(spare, s.keys, offsets, s.code); long != 0; long &= long - 1 {
		i := bits.TrailingZeros64(long)
		copy(s.keys[from:offsets[i]], spare[from-first:])
		s.sortEach(offsets[i : i+2])
		from = offsets[i+1]
	}
	copy(s.keys[from:offsets[len(offsets)-1]], spare[from-first:])
}

// SortedPrefix returns how many of the first offsets are in ascending order.
//
//go:noinline
func (p *Plan) SortedPrefix(offsets []int) int {
	raw.AnnounceRead(offsets)
	if raw.Size[int]() == 4 {
		return methodsOf[uint32](p).alone.at(len(offsets)).Stages.SortedPrefix(raw.Slice[uint32](offsets), order.For[int32, uint32]())
	}
	return methodsOf[uint64](p).alone.at(len(offsets)).Stages.SortedPrefix(raw.Slice[uint64](offsets), order.For[int64, uint64]())
}
