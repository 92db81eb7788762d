package stage

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Digit cuts the words from lo to hi into buckets, in order. Words outside that
// range go to the first or the last.
//
// A Ruler first reduces a word to its cell. The cells are cut into segments, and within
// each the bucket is a linear function of the cell. One segment makes buckets of equal
// width. Several can follow the quantiles of the keys, and make buckets of equal size.
// All of this fits in 32-bit lanes.
type Digit[W order.Word] struct {
	ruler    Ruler
	byValue  bool
	cells    uint32
	segments Segments
	count    int // of the segments
	buckets  int
}

// Segments has a row for each of the constants below, and a column for each segment.
type Segments = [4][MaxSegments]uint32

// The rows of Segments.
const (
	segmentStart = iota // its first cell
	segmentShift        // what is dropped from a cell's distance from there
	segmentSlope        // in buckets, as a fixed-point number
	segmentBase         // the bucket of its first cell, likewise
)

const (
	// MaxSegments is as many as one vector register can hold a row of.
	MaxSegments = 16
	// PortableSegments is as many as every target takes.
	PortableSegments = 8
	// MaxBuckets leaves fractionBits in a lane.
	MaxBuckets   = 1 << (32 - fractionBits)
	fractionBits = 19
	// stepBits is the precision of a distance within a segment. It gives the most
	// buckets eight steps each, and the slope of a single bucket three bits.
	stepBits    = 16
	unusedStart = math.MaxInt32
)

// A Knot is where a segment starts.
type Knot struct {
	Cell  uint32
	Below float64 // the fraction of the buckets that come before it
}

// Reset makes d the digit with buckets of equal width. There are at most MaxBuckets. If
// there is one for each word in the range, a word's bucket is its distance from lo.
func (d *Digit[W]) Reset(lo, hi W, buckets int) {
	d.ruler, d.byValue = wordRuler(lo, hi), false
	d.straighten(buckets)
}

// ResetByValue is Reset for the words of floats, with buckets of equal width in value. If
// the range does not allow that, it reports false and leaves d alone.
func (d *Digit[W]) ResetByValue(lo, hi W, buckets int, code order.Code[W]) bool {
	ruler, ok := valueRuler(lo, hi, code)
	if ok {
		d.ruler, d.byValue = ruler, true
		d.straighten(buckets)
	}
	return ok
}

func (d *Digit[W]) straighten(buckets int) {
	d.cells = d.Cell(^W(0)) + 1
	d.Bend(buckets, []Knot{{}})
}

// Bend shares out the buckets among segments. The knots start with the zero Knot,
// and ascend in both fields.
func (d *Digit[W]) Bend(buckets int, knots []Knot) {
	all := float64(buckets) * (1 << fractionBits)
	d.count = len(knots)
	for i, knot := range knots {
		next := Knot{d.cells, 1}
		if i+1 < len(knots) {
			next = knots[i+1]
		}
		last := next.Cell - 1 - knot.Cell
		shift := uint32(max(bits.Len32(last)-stepBits, 0))
		base, end := int64(knot.Below*all), int64(next.Below*all)
		d.segments[segmentStart][i] = knot.Cell
		d.segments[segmentShift][i] = shift
		d.segments[segmentSlope][i] = uint32(float64(end-base) / float64(last>>shift+1))
		d.segments[segmentBase][i] = uint32(base)
	}
	for i := len(knots); i < MaxSegments; i++ {
		d.segments[segmentStart][i] = unusedStart
	}
	d.buckets = int(bucketIn(d.count-1, d.cells-1, &d.segments)) + 1
}

// Cells returns the number of cells.
func (d *Digit[W]) Cells() uint32 { return d.cells }

// Cell returns the cell of word.
func (d *Digit[W]) Cell(word W) uint32 {
	if d.byValue {
		return valueCell(word, &d.ruler)
	}
	return wordCell(word, &d.ruler)
}

// Of returns the bucket of word.
func (d *Digit[W]) Of(word W) int { return int(bucketOf(d.Cell(word), &d.segments)) }

func bucketOf(cell uint32, s *Segments) uint16 {
	i := 0
	for step := MaxSegments / 2; step > 0; step /= 2 {
		i += step & -raw.OneIf[int](cell >= s[segmentStart][uint(i+step)%MaxSegments])
	}
	return bucketIn(i, cell, s)
}

func bucketIn(segment int, cell uint32, s *Segments) uint16 {
	i := uint(segment) % MaxSegments // it is less already, but this spares the bounds checks
	steps := (cell - s[segmentStart][i]) >> (s[segmentShift][i] & 31)
	return uint16((s[segmentBase][i] + steps*s[segmentSlope][i]) >> fractionBits)
}

// Buckets returns the number of buckets.
func (d *Digit[W]) Buckets() int { return d.buckets }

// Start returns the least word whose bucket is not below the given one, which is
// from 1 to Buckets()-1.
func (d *Digit[W]) Start(bucket int) W {
	s, wanted := &d.segments, uint64(bucket)<<fractionBits
	i := d.count - 1
	for uint64(s[segmentBase][i]) >= wanted {
		i--
	}
	cell := uint64(unusedStart)
	if i+1 < d.count {
		cell = uint64(s[segmentStart][i+1])
	}
	if slope := uint64(s[segmentSlope][i]); slope > 0 {
		steps := (wanted - uint64(s[segmentBase][i]) + slope - 1) / slope
		cell = min(cell, uint64(s[segmentStart][i])+steps<<s[segmentShift][i])
	}
	lo, hi := W(d.ruler[rulerLo]), W(d.ruler[rulerHi])
	if !d.byValue {
		return lo + W(cell<<d.ruler[rulerShift])
	}
	for lo < hi {
		if middle := lo + (hi-lo)/2; uint64(valueCell(middle, &d.ruler)) < cell {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}
