package workload

import (
	"math"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Shape is an endless column of keys with the traits of real ones. Its density, its range,
// its repeats and its local order are drawn independently, so no two shapes are alike.
//
// Each key is the quantile of a place, which is a fraction in 64 bits. The quantiles give the
// density, the steps from place to place give the order, and rounding gives the repeats.
// A key so costs less to make than to sort.
type Shape[K order.Key] struct {
	quantiles [segments + 1]float64
	random    rand.PCG
	place     uint64

	stepShift  uint   // a step is a random number, shifted right by this
	stepBack   uint64 // is taken from each step
	leastPlace uint64 // those below it share its key
	placeMask  uint64
}

// Keys are evenly dense within each of so many segments, which is finer than a sort's sample sees.
const (
	segmentBits = 9
	segments    = 1 << segmentBits
)

// Draw gives s new traits. One shape in four is plain, as hashes and random ids are: even over
// a wide range, with no repeats and in no order. Chance alone would seldom bring all that together.
func (s *Shape[K]) Draw(r *rand.Rand) {
	*s = Shape[K]{place: r.Uint64(), placeMask: math.MaxUint64}
	s.random.Seed(r.Uint64(), r.Uint64())
	for i := range s.quantiles {
		s.quantiles[i] = float64(i)
	}
	if oneIn(r, 4) {
		s.stretch(width[K]())
		return
	}
	s.drawDensity(r)
	s.drawRange(r)
	s.drawRepeats(r)
	s.drawOrder(r)
}

func (s *Shape[K]) drawDensity(r *rand.Rand) {
	normal := func(i int) float64 { return math.Sqrt2 * math.Erfinv(2*(float64(i)+0.5)/(segments+1)-1) }
	sigma, sum := 1+2*r.Float64(), 0.0
	densities := []func(i int) float64{
		func(i int) float64 { return float64(i) }, // even
		normal, // a bell, as measurements are
		func(i int) float64 { return math.Exp(sigma * normal(i)) }, // a heavy tail, as sizes have
		func(int) float64 { // clusters, with gaps of all sizes between them
			sum += math.Exp(sigma * r.NormFloat64())
			return sum
		},
	}
	quantile := densities[r.IntN(len(densities))]
	for i := range s.quantiles {
		s.quantiles[i] = quantile(i)
	}
}

// drawRange has integers fill their type, or else a quarter of its bits or more, as counts and ids do.
func (s *Shape[K]) drawRange(r *rand.Rand) {
	if oneIn(r, 4) {
		s.stretch(width[K]())
	} else {
		s.stretch(between(r, width[K]()/4, width[K]()-1))
	}
}

// stretch spreads integers over so many bits. It leaves floats as they are.
func (s *Shape[K]) stretch(bits int) {
	if order.IsFloat[K]() {
		return
	}
	least := 0.0
	if bits == width[K]() {
		least = -math.Ldexp(1, bits-1)
	}
	const withinType = 0.999 // so that no rounding overflows
	first, span := s.quantiles[0], s.quantiles[segments]-s.quantiles[0]
	for i, q := range s.quantiles {
		s.quantiles[i] = withinType * (least + math.Ldexp((q-first)/span, bits))
	}
}

// drawRepeats may round the keys to between 16 and 2^18 values, and may give up to half of them
// one value, as a default does.
func (s *Shape[K]) drawRepeats(r *rand.Rand) {
	if oneIn(r, 3) {
		s.placeMask <<= 64 - between(r, 4, 18)
	}
	if oneIn(r, 8) {
		s.leastPlace = r.Uint64() / 2
	}
}

// drawOrder leaves half of the shapes in no order. The steps of the others are short: forwards,
// which makes sorted runs of 4 to 8,192 keys, or both ways, as a signal drifts.
func (s *Shape[K]) drawOrder(r *rand.Rand) {
	if oneIn(r, 2) {
		s.stepShift = uint(between(r, 1, 12))
		if oneIn(r, 2) {
			s.stepBack = 1 << (63 - s.stepShift)
		}
	}
}

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

func between(r *rand.Rand, least, most int) int { return least + r.IntN(most-least+1) }

// Fill fills keys with the next of the column. The shape must have been drawn.
func (s *Shape[K]) Fill(keys []K) {
	random, place, isFloat := s.random, s.place, order.IsFloat[K]()
	for i := range keys {
		place += random.Uint64()>>s.stepShift - s.stepBack
		rounded := max(place, s.leastPlace) & s.placeMask
		segment := rounded >> (64 - segmentBits)
		within := float64(int64(rounded<<segmentBits>>1)) / (1 << 63)
		key := s.quantiles[segment] + within*(s.quantiles[segment+1]-s.quantiles[segment])
		if isFloat {
			keys[i] = K(key)
		} else {
			keys[i] = K(int64(key))
		}
	}
	s.random, s.place = random, place
}
