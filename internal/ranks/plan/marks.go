package plan

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// Indexes that ascend closely, as those of a merge do, are kept as a bit for each place. A
// list takes 16 times the memory if every other place is on it.

const (
	markBits = 64
	// maxMarks is the most bits in a segment. Its list fits the first-level cache.
	maxMarks = 32 * markBits
)

// listBuffers are for segments with marks. One on the stack would escape through a merger.
var listBuffers scratch.Pool[[maxMarks]uint32]

// markedPlaces returns the places whose bits are set, and keeps marks.
func markedPlaces(marks []uint64) (p places) {
	const full = math.MaxUint64
	for from, to := 0, 0; from < len(marks); from = to {
		isRun, n := marks[from] == full, 0
		for to < len(marks) && (marks[to] == full) == isRun && (isRun || to-from < maxMarks/markBits) {
			n += bits.OnesCount64(marks[to])
			to++
		}
		if isRun {
			p = append(p, segment{n: n, start: from * markBits})
		} else if n > 0 {
			p = append(p, segment{n: n, start: from * markBits, marks: marks[from:to]})
		}
	}
	return p
}

// listed returns a segment with marks as a list of offsets, which lies in buffer.
func (s *segment) listed(buffer *[maxMarks]uint32) segment {
	n := uint(0)
	for i, word := range s.marks {
		for ; word != 0; word &= word - 1 {
			buffer[n%maxMarks] = uint32(i*markBits + bits.TrailingZeros64(word))
			n++
		}
	}
	return segment{n: s.n, start: s.start, offsets: buffer[:s.n]}
}
