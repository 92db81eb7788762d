package sample

import (
	"math"

	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The methods here judge how well a digit would spread a piece over its buckets.

// weights[n] is n*log2(n).
var weights = func() (w [MaxSize + 1]float32) {
	for n := 1; n < len(w); n++ {
		w[n] = float32(float64(n) * math.Log2(float64(n)))
	}
	return w
}()

// Entropy estimates from a first sample how many bits of order a pass by the digit finds,
// where a partition finds one. It cannot exceed the logarithm of the sample's size.
func (s *Sampler[W]) Entropy(stages *stage.Table[W], first Sample[W], digit *stage.Digit[W]) float32 {
	buckets := s.digits[:len(first)]
	stages.Digits(buckets, first, digit)
	sum, start := weights[len(buckets)], 0
	for i, bucket := range buckets {
		if bucket != buckets[start] {
			sum -= weights[i-start]
			start = i
		}
	}
	return (sum - weights[len(buckets)-start]) / float32(len(buckets))
}

// evenMeetings is how many of the words that Crowds looks at fall in the bucket of an
// earlier one, if the words are even. Chance doubles that one time in 500.
const evenMeetings = 10

// Crowds reports whether words from anywhere share a digit's buckets clearly more often than words
// that fill them evenly would. It looks at too many to be worth sorting, and leaves the sample alone.
func (s *Sampler[W]) Crowds(stages *stage.Table[W], words []W, digit *stage.Digit[W]) bool {
	draws := min(crowdDraws(digit), len(words))
	room := s.buffer[MaxSize:]
	rounds := (draws + len(room) - 1) / len(room)
	each, stretch := draws/rounds, len(words)/rounds
	var taken [stage.MaxBuckets / 64]uint64 // a bit for each bucket
	meetings := uint64(0)
	for round := range rounds {
		drawn := words[round*stretch:][:stretch]
		if stretch > each {
			s.Pick(room[:each], drawn)
			drawn = room[:each]
		}
		stages.Digits(s.digits[:], drawn, digit)
		for _, bucket := range s.digits[:each] {
			bits := &taken[bucket/64%uint16(len(taken))]
			meetings += *bits >> (bucket % 64) & 1
			*bits |= 1 << (bucket % 64)
		}
	}
	return meetings > 2*evenMeetings
}

// FirstWordsCrowd is Crowds for the first words alone, which cost no cache miss of their own. They
// also crowd if neighbours are alike.
func (s *Sampler[W]) FirstWordsCrowd(stages *stage.Table[W], words []W, digit *stage.Digit[W]) bool {
	return s.Crowds(stages, words[:min(crowdDraws(digit), len(words))], digit)
}

func crowdDraws[W order.Word](digit *stage.Digit[W]) int {
	return int(math.Sqrt(float64(2 * evenMeetings * digit.Buckets())))
}
