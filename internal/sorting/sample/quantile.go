package sample

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

const (
	// keysPerDraw keeps the second sample to about a tenth of the time of a piece.
	keysPerDraw = 24
	// maxSecondSize puts 64 words in each segment, which gives its share within an eighth.
	maxSecondSize = 1024
	// points is how many words of the second sample may become knots.
	points = 64
)

// FollowQuantiles bends a digit so that its buckets get about equally many keys. It
// draws a second, larger sample, and leaves the digit alone if f has no room for that.
func (s *Sampler[W]) FollowQuantiles(digit *stage.Digit[W], buckets int, stages *stage.Table[W], keys []W, code order.Code[W], f *scratch.Frame) {
	size := min(max(len(keys)/keysPerDraw/points, 1)*points, maxSecondSize)
	defer f.Rewind(f.Mark())
	if len(keys) < size || !f.Reserve(scratch.Size[W](2*size)) {
		return
	}
	buffer := scratch.Numbers[W](f, 2*size)
	s.drawInto(buffer[:size], buffer[size:], stages, keys, code).Bend(digit, buckets, stages.MaxSegments())
}

// Bend makes a digit follow the quantiles of s, in at most so many segments. The length of
// s is a multiple of 64.
func (s Sample[W]) Bend(digit *stage.Digit[W], buckets, segments int) {
	c := curve{drawsPerPoint: len(s) / points}
	for i := 1; i < points; i++ {
		c.cells[i] = digit.Cell(s[i*c.drawsPerPoint])
	}
	c.cells[points] = digit.Cells()
	var knots [stage.MaxSegments]stage.Knot
	digit.Bend(buckets, c.simplify(knots[:0], segments))
}

// A curve is a cumulative distribution: i/points of the keys are below cells[i].
type curve struct {
	cells         [points + 1]uint32
	drawsPerPoint int
}

// A chord stands in for the curve between two points.
type chord struct {
	from, to int
	worst    int     // the point that is furthest from it
	misfit   float32 // the square of that distance, in units of what chance would give
}

func (c *curve) chord(from, to int) chord {
	// A knot needs cells on both its sides.
	first, last := from+1, to-1
	for first <= last && c.cells[first] == c.cells[from] {
		first++
	}
	for first <= last && c.cells[last] == c.cells[to] {
		last--
	}
	// A point's number rides below its distance, so that a maximum finds it with no branch.
	width, height, furthest := int64(c.cells[to]-c.cells[from]), int64(to-from), int64(0)
	for i := first; i <= last; i++ {
		gap := int64(c.cells[i]-c.cells[from])*height - int64(i-from)*width
		furthest = max(furthest, max(gap, -gap)*points+int64(i))
	}
	gap := float32(furthest/points) / float32(width)
	return chord{from, to, int(furthest % points), gap * gap * float32(c.drawsPerPoint) / float32(height)}
}

// simplify appends the knots of a few chords that follow c. As in the algorithm of
// Douglas and Peucker, it breaks the worst chord at its worst point, for as long as
// that is not mere chance.
func (c *curve) simplify(knots []stage.Knot, limit int) []stage.Knot {
	// An even stretch has a greater misfit one time in three. To follow a chance bend
	// costs less than to miss a true one.
	const chance = 0.9
	var buffer [stage.MaxSegments]chord
	chords := append(buffer[:0], c.chord(0, points))
	for len(chords) < limit {
		worst := 0
		for i := range chords {
			if chords[i].misfit > chords[worst].misfit {
				worst = i
			}
		}
		broken := chords[worst]
		if broken.misfit < chance {
			break
		}
		chords[worst] = c.chord(broken.from, broken.worst)
		chords = slices.Insert(chords, worst+1, c.chord(broken.worst, broken.to))
	}
	for _, ch := range chords {
		knots = append(knots, stage.Knot{Cell: c.cells[ch.from], Below: float64(ch.from) / points})
	}
	return knots
}
