package sample

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// Even reports whether s may well have been drawn evenly from lo to hi, by the test
// of Kolmogorov and Smirnov.
func (s Sample[W]) Even(lo, hi W) bool {
	// One even sample in fifteen strays further than this many times the root of its size.
	const critical = 1.3
	digit := stage.NewDigit(lo, hi, 1)
	perCell, limit := float32(len(s))/float32(digit.Cell(hi)+1), float32(critical*math.Sqrt(float64(len(s))))
	// Every fourth word shows nearly as much as all.
	for i := 2; i < len(s); i += 4 {
		if gap := float32(digit.Cell(s[i]))*perCell - float32(i); gap > limit || gap < -limit {
			return false
		}
	}
	return true
}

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
	buffer := scratch.Borrow[W](f, 2*size)
	second := s.drawInto(buffer[:size], buffer[size:], stages, keys, code)

	c := curve{drawsPerPoint: size / points}
	for i := 1; i < points; i++ {
		c.cells[i] = digit.Cell(second[i*c.drawsPerPoint])
	}
	c.cells[points] = digit.Cell(^W(0)) + 1
	var knots [stage.MaxSegments]stage.Knot
	digit.Bend(buckets, c.simplify(knots[:0], stages.MaxSegments()))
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
	ch, furthest := chord{from: from, to: to}, float32(0)
	slope := float32(to-from) / float32(c.cells[to]-c.cells[from])
	for i := from + 1; i < to; i++ {
		gap := float32(c.cells[i]-c.cells[from])*slope - float32(i-from)
		if gap*gap > furthest && c.cells[from] < c.cells[i] && c.cells[i] < c.cells[to] {
			ch.worst, furthest = i, gap*gap
		}
	}
	ch.misfit = furthest * float32(c.drawsPerPoint) / float32(to-from)
	return ch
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
