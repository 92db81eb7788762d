package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// tryBuckets sorts an encoded piece that fits in cache. One pass by s.digit scatters it
// into buckets so small that a network sorts each straight back into place.
//
// It takes no histogram first. The buckets have room to spare, and one that
// overflows all the same spoils only scratch. The cursors are then exact counts,
// from which the pass is made again.
func (s *Sorter[W]) tryBuckets(p *piece[W]) bool {
	const headroom = 4 // times the mean, which a bucket of evenly spread keys all but never reaches
	line, buckets := cacheLine/raw.Size[W](), s.digit.Buckets()
	// An odd number of cache lines keeps the buckets from sharing cache sets.
	room := ((headroom*s.Get(recipe.SpreadBucketKeys)+line)/line | 1) * line
	size := buckets*room + len(p.words)
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[W](size) + 2*scratch.Size[int](buckets) + scratch.Size[uint16](stage.ChunkWords)) {
		return false
	}
	starts, ends := scratch.Numbers[int](s.frame, buckets), scratch.Numbers[int](s.frame, buckets)
	digits, scattered := scratch.Numbers[uint16](s.frame, stage.ChunkWords), scratch.Numbers[W](s.frame, size)
	scatter := func() {
		copy(ends, starts)
		for chunk := range slices.Chunk(p.words, stage.ChunkWords) {
			s.Stages.Digits(digits, chunk, &s.digit)
			s.Stages.Scatter(scattered, chunk, digits[:len(chunk)], ends)
		}
	}

	for i := range starts {
		starts[i] = i * room
	}
	scatter()
	if overflowed(starts, ends, room) {
		next := 0
		for i := range starts {
			starts[i], next = next, next+ends[i]-starts[i]
		}
		scatter()
	}

	words := p.home()
	for i, start := range starts {
		bucket := scattered[start:ends[i]]
		if len(bucket) <= s.networkKeys {
			s.Stages.SortSmall(words, bucket, order.Code[W]{})
		} else {
			s.sort(piece[W]{words: words[:copy(words, bucket)], bounds: bounds[W]{lo: p.lo, hi: p.hi}, lumpyKeys: len(bucket), passes: p.passes - 1})
		}
		words = words[len(bucket):]
	}
	s.Stages.Decode(p.home(), p.applied)
	return true
}

const cacheLine = 64

func overflowed(starts, ends []int, room int) bool {
	for i, start := range starts {
		if ends[i]-start > room {
			return true
		}
	}
	return false
}
