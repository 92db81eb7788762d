package words

import (
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The methods here are the steps of a sort that starts with a distribution, for callers
// that share one digit among several arrays, and trade buckets before they sort them.

// Distributes reports whether a distribution is a good first pass over keys. It is not if
// they are few or nearly in order, or have so few values that counting is faster.
func (m *Method[W]) Distributes(keys []W, code order.Code[W]) bool {
	n := len(keys)
	if !m.Kernel.Radix || raw.Size[W]() < 4 || n < max(m.Get(recipe.DistributeMinKeys), sample.MaxSize) || sample.InRuns(keys, code) {
		return false
	}
	s := m.NewSorter(0, Limits{})
	defer s.Release()
	p := newPiece(keys, code)
	drawn := s.sampler.Draw(s.Stages, keys, code)
	_, isCounted := s.countingWindow(n, p.bounds, drawn)
	isTallied := drawn.Values() <= s.talliedValues(&p)
	return !isCounted && !isTallied
}

// DigitSampleSize is the length of a sample for [Method.FitDigit]. It gives each segment's
// share within a tenth.
const DigitSampleSize = 1024

const (
	// crowdedDivisor rejects a digit that leaves one key in so many in a single bucket. The
	// pass would then find fewer than four bits of their order.
	crowdedDivisor = 16
	// minSharedBuckets keep even keys well clear of that, whatever the recipe.
	minSharedBuckets = 4 * crowdedDivisor
)

// FitDigit makes a digit for n keys, which any Method can use. It is given a sample of them,
// which it consumes. It reports false if the digit does not spread that well.
func (m *Method[W]) FitDigit(digit *stage.Digit[W], keys []W, code order.Code[W], n int, limits Limits) bool {
	m.Stages.Encode(keys, keys, code)
	m.Sort(keys, order.Code[W]{}, limits)
	drawn, buckets := sample.Sample[W](keys), max(m.bucketsFor(n), minSharedBuckets)
	lo, hi := drawn.Range(0, ^W(0))
	if lo == hi {
		return false
	}
	if even := drawn.Fit(digit, lo, hi, buckets, code); !even {
		drawn.Bend(digit, buckets, stage.PortableSegments)
	}
	crowd := len(drawn) / crowdedDivisor
	for i, later := range drawn[crowd:] {
		if digit.Of(drawn[i]) == digit.Of(later) {
			return false
		}
	}
	return true
}

// Distribute encodes keys, and groups the words by a digit. It sets where each bucket
// starts, and the last ends.
func (m *Method[W]) Distribute(keys []W, code order.Code[W], digit *stage.Digit[W], edges []int, limits Limits) {
	s := m.NewSorter(len(keys), limits)
	defer s.Release()
	s.digit = *digit
	p := newPiece(keys, code)
	if m.Kernel.Radix && s.distribute(&p, edges) {
		return
	}
	// Sorted words are grouped by any digit.
	m.Stages.Encode(keys, keys, code)
	s.sortKeys(keys, 0, order.Code[W]{})
	for bucket := range edges {
		edges[bucket] = sort.Search(len(keys), func(i int) bool { return digit.Of(keys[i]) >= bucket })
	}
}

// SortBuckets sorts the words between some edges, and decodes them. They are a digit's
// buckets from the first given on.
func (m *Method[W]) SortBuckets(words []W, code order.Code[W], digit *stage.Digit[W], first int, edges []int, limits Limits) {
	s := m.NewSorter(edges[len(edges)-1]-edges[0], limits)
	defer s.Release()
	p := newPiece(words, code)
	p.markEncoded()
	s.sortBuckets(&p, digit, first, edges)
}
