package rows

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// A split is a stable radix pass over a piece, from the movers' data to their spares.
// It leaves buckets that fit in cache. If the keys' range is narrow, each bucket holds
// one value, and the split is a counting sort.
type split[W order.Word] struct {
	piece
	digit   *stage.Digit[W]
	final   bool // whether each bucket holds one value
	buckets int
	stripes int // threads, each of which counts and scatters one stripe of the piece

	digits []uint16 // of each key, unless they are found afresh for the scatter
	starts []int    // by stripe, then bucket: at first counts, then places
	edges  []int
}

const (
	// minSplitBits is the least order for which a split is worth its passes.
	minSplitBits = 2.5
	// minSplitBuckets leave room to find that much.
	minSplitBuckets = 16
	// maxFinalBuckets is the most values that get a bucket each. More streams than this
	// overwhelm the cache.
	maxFinalBuckets = 1 << 11
)

// tryCounting sorts a piece whose range is narrow.
func (s *sorter[W]) tryCounting(p piece, drawn sample.Sample[W]) bool {
	keys := s.keys[p.from:p.to]
	values := uint64(min(s.Get(recipe.CountMaxRange), maxFinalBuckets, len(keys)/s.Get(recipe.CountMinRepeats)))
	if uint64(drawn.Greatest()-drawn.Least()) >= values {
		return false
	}
	lo, hi := s.bounds(keys, W(min(values-1, uint64(^W(0)))))
	if uint64(hi-lo) >= values {
		return false
	}
	s.digit.Reset(lo, hi, int(hi-lo)+1)
	s.split(split[W]{piece: p, digit: &s.digit, final: true})
	return true
}

// trySplitting cuts a piece that is too large for the cache. An argsort gathers nothing,
// and so has no need to.
func (s *sorter[W]) trySplitting(p piece, drawn sample.Sample[W]) bool {
	keys := s.keys[p.from:p.to]
	if len(keys) < s.Get(recipe.SplitMinKeys) || !s.table.movesKeys() {
		return false
	}
	buckets, most := len(keys)/s.Get(recipe.SplitPieceKeys), 1<<s.Get(recipe.SplitBits)
	buckets = min(max(buckets, minSplitBuckets), most)
	// Far outliers, such as NaNs, can leave all the other keys in one bucket. They share
	// the first and the last instead, once the digit is fitted to the rest.
	const tries = 3 // all the sample, and without outliers at each end
	fitted := drawn
	for range tries {
		s.fitDigit(keys, fitted, buckets)
		if s.sampler.Entropy(s.stages, drawn, &s.digit) >= minSplitBits {
			s.split(split[W]{piece: p, digit: &s.digit})
			return true
		}
		if fitted = fitted.Cluster(); len(fitted) < len(drawn)/2 {
			break // what is left out is no outliers
		}
	}
	return false
}

func (s *sorter[W]) fitDigit(keys []W, drawn sample.Sample[W], buckets int) {
	lo, hi := drawn.Range(0, ^W(0))
	if even := drawn.Fit(&s.digit, lo, hi, buckets, s.ties.Code); !even && s.Choice(recipe.Digit) == recipe.DigitQuantile {
		s.sampler.FollowQuantiles(&s.digit, buckets, s.stages, keys, s.ties.Code, &s.frame)
	}
}

// split makes the pass, and sorts the buckets.
func (s *sorter[W]) split(pass split[W]) {
	n := pass.to - pass.from
	pass.buckets, pass.stripes = pass.digit.Buckets(), team.Size(s.threads, n, s.Get(recipe.ParallelMinKeys))
	s.table.interleave()
	s.table.reserve(s.table.movers)

	defer s.frame.Rewind(s.frame.Mark())
	pass.edges = scratch.Numbers[int](&s.frame, pass.buckets+1)
	afterEdges := s.frame.Mark()
	pass.starts = scratch.Numbers[int](&s.frame, pass.stripes*pass.buckets)
	if s.table.movesKeys() {
		pass.digits = scratch.Numbers[uint16](&s.frame, n)
	}
	if pass.stripes > 1 {
		s.splitInParallel(pass)
		return
	}
	s.count(&pass, 0)
	pass.place()
	s.scatter(&pass, 0)
	s.frame.Rewind(afterEdges)
	for bucket := range pass.buckets {
		s.sortBucket(&pass, bucket)
	}
}

func (s *sorter[W]) splitInParallel(pass split[W]) {
	members := make([]*sorter[W], pass.stripes)
	for i := range members {
		members[i] = s.helper()
		defer members[i].release()
	}
	team.Run(len(members), func(i int) { members[i].count(&pass, i) })
	pass.place()
	team.Run(len(members), func(i int) { members[i].scatter(&pass, i) })
	team.RunTasks(len(members), pass.buckets, func(i, bucket int) { members[i].sortBucket(&pass, bucket) })
}

// eachChunk finds the digits of one stripe, a chunk at a time, and calls f with them
// and their first row.
func (s *sorter[W]) eachChunk(pass *split[W], stripe int, f func(first int, digits []uint16)) {
	defer s.frame.Rewind(s.frame.Mark())
	room := scratch.Numbers[uint16](&s.frame, stage.ChunkWords)
	from, to := team.Share(pass.to-pass.from, stripe, pass.stripes)
	for ; from < to; from += stage.ChunkWords {
		keys := s.keys[pass.from+from : pass.from+min(from+stage.ChunkWords, to)]
		if pass.digits != nil {
			room = pass.digits[from:]
		}
		s.stages.Digits(room, s.wordsOf(keys), pass.digit)
		f(pass.from+from, room[:len(keys)])
	}
}

func (s *sorter[W]) count(pass *split[W], stripe int) {
	counts := pass.starts[stripe*pass.buckets:][:pass.buckets]
	clear(counts)
	s.eachChunk(pass, stripe, func(_ int, digits []uint16) { countDigits(counts, digits) })
}

func countDigits(counts []int, digits []uint16) {
	for ; len(digits) >= 4; digits = digits[4:] {
		counts[digits[0]]++
		counts[digits[1]]++
		counts[digits[2]]++
		counts[digits[3]]++
	}
	for _, digit := range digits {
		counts[digit]++
	}
}

// place turns the counts into places, and finds the buckets' edges.
func (pass *split[W]) place() {
	next := pass.from
	for bucket := range pass.buckets {
		pass.edges[bucket] = next
		for i := bucket; i < len(pass.starts); i += pass.buckets {
			pass.starts[i], next = next, next+pass.starts[i]
		}
	}
	pass.edges[pass.buckets] = next
}

// scatter moves one stripe of every mover.
func (s *sorter[W]) scatter(pass *split[W], stripe int) {
	defer s.frame.Rewind(s.frame.Mark())
	cursors := scratch.Numbers[int](&s.frame, pass.buckets)
	for _, m := range s.table.movers {
		copy(cursors, pass.starts[stripe*pass.buckets:])
		if pass.digits == nil {
			s.eachChunk(pass, stripe, func(first int, digits []uint16) { m.scatter(first, digits, cursors) })
			continue
		}
		from, to := team.Share(len(pass.digits), stripe, pass.stripes)
		m.scatter(pass.from+from, pass.digits[from:to], cursors)
	}
}

// sortBucket sorts what a split left in a range of the spares.
func (s *sorter[W]) sortBucket(pass *split[W], bucket int) {
	from, to := pass.edges[bucket], pass.edges[bucket+1]
	// Even where it is overwritten, this copy is the fastest way to bring the bucket into
	// cache.
	for _, m := range s.table.movers {
		m.restore(from, to)
	}
	if !pass.final {
		s.sortPart(piece{from: from, to: to, passes: pass.passes - 1, stashed: true})
	}
}
