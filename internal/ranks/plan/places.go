package plan

import (
	"iter"
	"math"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// places lists indexes into an array, with the contiguous runs among them
// picked out.
type places []segment

// A segment is n indexes from start on: a run, those at the listed offsets, or those that
// are marked.
type segment struct {
	n, start int
	offsets  []uint32 // half of what a step reads would otherwise be indexes
	marks    []uint64 // bit i stands for offset i
}

func (s *segment) isRun() bool { return s.offsets == nil && s.marks == nil }

// at returns the i-th index of a segment that has no marks.
func (s *segment) at(i int) int {
	if s.offsets == nil {
		return s.start + i
	}
	return s.start + int(s.offsets[i])
}

// all yields the indexes in order.
func (p places) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		buffer := listBuffers.Get()
		defer listBuffers.Put(buffer)
		for i := range p {
			seg := p[i]
			if seg.marks != nil {
				seg = seg.listed(buffer)
			}
			for j := range seg.n {
				if !yield(seg.at(j)) {
					return
				}
			}
		}
	}
}

func newPlaces(indexes []int) (p places) {
	runs, listed := findRuns(indexes), len(indexes)
	for _, r := range runs {
		listed -= r.end - r.start
	}
	offsets, done := scratch.Make[uint32](listed), 0
	for _, r := range runs {
		p = append(p.appendList(indexes[done:r.start], offsets), segment{n: r.end - r.start, start: indexes[r.start]})
		offsets, done = offsets[r.start-done:], r.end
	}
	return p.appendList(indexes[done:], offsets)
}

// minRun is the shortest run that a copy moves faster than a loop does.
const minRun = 16

// A run is a stretch of a list in which each index is one more than the last.
type run struct{ start, end int }

// findRuns returns the runs of minRun indexes or more, or the one that is the whole list.
func findRuns(indexes []int) (runs []run) {
	least := min(minRun, len(indexes))
	// Each such run covers a multiple of its least length, so only those are tested.
	for i := 0; i < len(indexes); i += least {
		r := run{i, i + 1}
		for r.end < len(indexes) && indexes[r.end] == indexes[r.end-1]+1 {
			r.end++
		}
		for r.start > 0 && indexes[r.start] == indexes[r.start-1]+1 {
			r.start--
		}
		if r.end-r.start >= least {
			runs = append(runs, r)
		}
		i += (r.end - 1 - i) / least * least // the last multiple in r
	}
	return runs
}

// appendList appends one segment for each stretch of indexes that differ only in
// their low 32 bits, which it keeps in offsets.
func (p places) appendList(indexes []int, offsets []uint32) places {
	for len(indexes) > 0 {
		start := indexes[0] - int(uint32(indexes[0]))
		n := narrow(offsets, indexes, start)
		p, indexes, offsets = append(p, segment{n: n, start: start, offsets: offsets[:n]}), indexes[n:], offsets[n:]
	}
	return p
}

// narrow stores how far the indexes are from start, while that fits, and returns how many it stored.
func narrow(offsets []uint32, indexes []int, start int) int {
	offsets = offsets[:len(indexes)]
	for i, index := range indexes {
		if uint64(uint(index-start)) > math.MaxUint32 {
			return i
		}
		offsets[i] = uint32(index)
	}
	return len(indexes)
}
