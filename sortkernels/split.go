package sortkernels

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A split is a stable radix pass over all the columns of a carrying sort, from
// their data into their spares. It leaves buckets that fit in cache, where
// fetching elements by position is cheap. If the keys' range is narrow, each
// bucket holds one value, and the split is a counting sort.
type split[W order.Word] struct {
	digit   leaf.Digit[W]
	scale   scale
	buckets int
	from    int
	digits  []uint16 // of each key
	starts  []int    // by stripe, then bucket: at first counts, then places
	stripes int
}

// A scale is how a split finds a word's bucket.
type scale int

const (
	linear      scale = iota // by its digit
	exact                    // its distance from digit.Lo
	logarithmic              // the logDigit of that distance, for keys that thin out
)

// logDigit is the exponent of a number, and the three bits after its first.
func logDigit(n uint64) int {
	shift := bits.Len64(n >> 4)
	return shift<<3 + int(n>>(shift&63))
}

type splitScratch struct {
	digits  []uint16
	starts  []int
	cursors []int
	edges   []int // a stack, as in sorter
}

const (
	// minSplitBits is the least order for which a split is worth its passes.
	minSplitBits = 2.5
	// countedBuckets is the widest range that a split counts. More streams than
	// this overwhelm the cache.
	countedBuckets = 1 << 11
)

// planCount returns the split that counts keys, if their range is narrow.
func (c *carrier[W]) planCount(keys []W, sample sample[W]) (s split[W], ok bool) {
	params := &c.rule.Params
	limit := uint64(min(params.CountMaxRange, countedBuckets, len(keys)/params.CountMinRepeats))
	lo, hi := sample.least(), sample.greatest()
	for chunk := range slices.Chunk(keys, cachedWords) {
		if uint64(hi-lo) >= limit {
			break
		}
		_, chunkLo, chunkHi := c.rank(chunk)
		lo, hi = min(lo, chunkLo), max(hi, chunkHi)
	}
	return split[W]{digit: leaf.Digit[W]{Lo: lo}, scale: exact, buckets: int(hi-lo) + 1}, uint64(hi-lo) < limit
}

// planSplit decides whether to split keys, and how.
func (c *carrier[W]) planSplit(keys []W, sample sample[W]) (s split[W], ok bool) {
	params, n := &c.rule.Params, len(keys)
	if s, ok := c.planCount(keys, sample); ok {
		return s, true
	}
	buckets := max(n/params.SplitPieceKeys, 16)
	if values := sample.values(); values < min(n/tallyRepeats, 1<<params.SplitBits) {
		buckets = 16 * values // most buckets then hold one value, and need no more work
	} else if n < params.SplitMinKeys {
		return s, false
	}
	digit, entropy := sample.digit(min(buckets, 1<<params.SplitBits))
	lo := sample.least()
	if sample.entropy(func(rank W) int { return logDigit(uint64(rank - lo)) }) > max(entropy+1, minSplitBits) {
		return split[W]{digit: leaf.Digit[W]{Lo: lo}, scale: logarithmic, buckets: logDigit(uint64(^lo)) + 1}, true
	}
	return split[W]{digit: digit, buckets: digit.Buckets()}, entropy >= minSplitBits
}

// count finds the digit of each key in one stripe.
func (c *carrier[W]) count(s *split[W], keys []W, stripe int) {
	from, to := share(len(keys), stripe, s.stripes)
	counts := s.starts[stripe*s.buckets:][:s.buckets]
	clear(counts)
	for ; from < to; from += cachedWords {
		ranks := c.rankChunk(keys[:to], from)
		switch s.scale {
		case linear:
			c.leaves.Digits(s.digits[from:], counts, ranks, s.digit)
		case exact:
			countValues(s.digits[from:], counts, ranks, s.digit.Lo)
		case logarithmic:
			countLogDigits(s.digits[from:], counts, ranks, s.digit.Lo)
		}
	}
}

func countLogDigits[W order.Word](digits []uint16, counts []int, ranks []W, lo W) {
	digits = digits[:len(ranks)]
	for i, rank := range ranks {
		digit := logDigit(uint64(max(rank, lo) - lo))
		digits[i] = uint16(digit)
		counts[digit]++
	}
}

func countValues[W order.Word](digits []uint16, counts []int, ranks []W, lo W) {
	digits = digits[:len(ranks)]
	for i, rank := range ranks {
		digits[i] = uint16(rank - lo)
		counts[rank-lo]++
	}
}

// reserve gives s its scratch, for n keys that start at from.
func (c *carrier[W]) reserve(s *split[W], from, n, stripes int) {
	c.split.digits = scratch.Resize(c.split.digits, n)
	c.split.starts = scratch.Resize(c.split.starts, stripes*s.buckets)
	s.from, s.stripes, s.digits, s.starts = from, stripes, c.split.digits, c.split.starts
}

// place turns the counts into places, and appends the buckets' edges to edges.
func (s *split[W]) place(edges []int) []int {
	next := s.from
	for bucket := range s.buckets {
		edges = append(edges, next)
		for i := bucket; i < len(s.starts); i += s.buckets {
			s.starts[i], next = next, next+s.starts[i]
		}
	}
	return append(edges, next)
}

// scatter moves one stripe of every column.
func (c *carrier[W]) scatter(s *split[W], stripe int) {
	from, to := share(len(s.digits), stripe, s.stripes)
	for _, m := range c.movers() {
		c.split.cursors = append(c.split.cursors[:0], s.starts[stripe*s.buckets:][:s.buckets]...)
		m.scatter(c.rule.kits, s.from+from, s.digits[from:to], c.split.cursors)
	}
}

func (c *carrier[W]) sortBySplitting(from, to int, sample sample[W], passes int) bool {
	keys := c.keys.data[from:to]
	s, ok := c.planSplit(keys, sample)
	if !ok {
		return false
	}
	first := len(c.split.edges)
	c.reserve(&s, from, len(keys), teamSize(c.rule, c.threads, len(keys)))
	if s.stripes > 1 {
		c.splitInParallel(s, keys, passes)
	} else {
		c.count(&s, keys, 0)
		c.split.edges = s.place(c.split.edges)
		c.scatter(&s, 0)
		for i := first; i < first+s.buckets; i++ {
			c.sortBucket(&s, c.split.edges[i], c.split.edges[i+1], passes)
		}
	}
	c.split.edges = c.split.edges[:first]
	return true
}

func (c *carrier[W]) splitInParallel(s split[W], keys []W, passes int) {
	team := c.team(s.stripes)
	onThreads(len(team), func(i int) { team[i].count(&s, keys, i) })
	edges := s.place(nil)
	onThreads(len(team), func(i int) { team[i].scatter(&s, i) })
	shareTasks(len(team), s.buckets, func(i, bucket int) {
		team[i].sortBucket(&s, edges[bucket], edges[bucket+1], passes)
	})
}

// sortBucket sorts what a split left in a range of the spares.
func (c *carrier[W]) sortBucket(s *split[W], from, to, passes int) {
	// Even where it is overwritten, this copy is the fastest way to bring the
	// bucket into cache.
	for _, m := range c.movers() {
		m.restore(from, to)
	}
	switch {
	case s.scale == exact:
	case to-from >= c.rule.Params.SplitMinKeys:
		c.sort(from, to, passes-2)
	case c.leaves.SortedPrefix(c.keys.data[from:to], c.ties.Code) < to-from:
		c.sortFromSpare(from, to)
	}
}

// argsortByCounting finds the order of keys if their range is narrow.
func (c *carrier[W]) argsortByCounting(positions []int, keys []W) bool {
	if len(keys) < c.rule.Params.SampleMinKeys {
		return false
	}
	s, ok := c.planCount(keys, c.draw(keys))
	if !ok {
		return false
	}
	c.reserve(&s, 0, len(keys), 1)
	c.count(&s, keys, 0)
	c.split.edges = s.place(c.split.edges)[:0]
	for i, digit := range s.digits {
		at := s.starts[digit]
		positions[at], s.starts[digit] = i, at+1
	}
	return true
}
