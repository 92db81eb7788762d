package sortkernels

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
)

// maxCrowding is how uneven a piece may be and still be spread. A partition or
// two make any smooth distribution this even.
const maxCrowding = 1.5

// sortBySpreading sorts a piece that fits in cache and is about evenly dense.
// One pass scatters it into buckets so small that a network sorts each straight
// back into place.
//
// It takes no histogram first. The buckets have room to spare, and one that
// overflows all the same spoils only scratch. The cursors are then exact
// counts, from which the pass is made again.
func (s *sorter[W]) sortBySpreading(p *piece[W], sample sample[W]) bool {
	n, mean := len(p.words), s.params.SpreadBucketKeys
	seen := sample.greatest() - sample.least()
	if sample.values() < n/mean || sample.crowding(2, sample.least(), sample.greatest()) > maxCrowding {
		return false
	}
	if s.encode(p); p.hi-p.lo-seen > seen/8 {
		s.tighten(p)
	}
	crowding := sample.crowding(2, p.lo, p.hi)
	buckets := max(int(max(crowding, 1)*float64(n)/float64(mean)), 2)
	if crowding > maxCrowding || sample.crowding(4, p.lo, p.hi) > maxCrowding || uint64(seen) < uint64(buckets) {
		return false
	}

	digit := leaf.NewDigit(p.lo, p.hi, buckets)
	if sample.clustered(digit) {
		return false
	}

	// An odd number of cache lines keeps the buckets from sharing cache sets.
	line := 64 / raw.Size[W]()
	room := ((4*mean+line)/line | 1) * line
	size := buckets*room + n
	if !s.arena.Reset(scratch.Size[W](size) + 2*scratch.Size[uint32](buckets)) {
		return false
	}
	starts, ends := scratch.Take[uint32](&s.arena, buckets), scratch.Take[uint32](&s.arena, buckets)
	spread := scratch.Take[W](&s.arena, size)
	for i := range starts {
		starts[i] = uint32(i * room)
	}
	copy(ends, starts)
	s.leaves.Scatter(spread, p.words, ends, digit)
	if overflowed(starts, ends, uint32(room)) {
		next := uint32(0)
		for i := range starts {
			starts[i], next = next, next+ends[i]-starts[i]
		}
		copy(ends, starts)
		s.leaves.Scatter(spread, p.words, ends, digit)
	}

	words := p.words
	for i, start := range starts {
		bucket := spread[start:ends[i]]
		if len(bucket) <= s.networkKeys {
			s.leaves.SortSmall(words, bucket)
		} else {
			s.quicksort(words[:copy(words, bucket)], p.lo, p.hi, p.passes-1)
		}
		words = words[len(bucket):]
	}
	s.leaves.Decode(p.words, p.applied)
	return true
}

func overflowed(starts, ends []uint32, room uint32) bool {
	for i, start := range starts {
		if ends[i]-start > room {
			return true
		}
	}
	return false
}
