package words

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// A distribution is a radix pass in place, after IPS4o (Axtmann, Witt,
// Ferizovic and Sanders). It needs no histogram, no bucket can overflow, and
// its scratch is a small fraction of the input.
//
//  1. Classify: words gather in a small buffer for each bucket. A full buffer
//     is written, as a block, over words that have already been read.
//  2. Permute: each block moves to a slot in its bucket.
//  3. Settle: the buckets' edges are mended from what the buffers still hold.
type distribution[W order.Word] struct {
	stages  *stage.Table[W]
	words   []W
	code    order.Code[W] // encodes the words as they are read
	digit   *stage.Digit[W]
	buckets int
	block   int // words in a block
	stripes int // threads, each of which classifies one stripe of the words

	edges   []int       // where each bucket starts, and the last ends
	buffers []W         // by stripe, then bucket
	cursors [][2]uint32 // likewise; each is into its stripe's buffers
	digits  []uint16    // a chunk's, for each stripe
	labels  []uint16    // the bucket of the block in each slot
	blocks  []int32     // how many each bucket has
	next    []int32     // each bucket's next free slot
	source  []int32     // the slot whose block each slot is due
	saved   []W         // blocks taken out to open the permutation's cycles
}

// unevenFactor is how many times longer uneven keys must be to repay a distribution, beside
// partitions in vectors. They find less
// order in it, and their neighbours tend to wait for each other at the same buffer.
const unevenFactor = 8

// noBlock labels a slot that holds nothing of value.
const noBlock = math.MaxUint16

func (s *Sorter[W]) tryDistributing(p *piece[W], drawn sample.Sample[W]) bool {
	// The few words beyond the sample share the first and the last bucket.
	lo, hi := drawn.Range(p.lo, p.hi)
	buckets, minBits := s.bucketsFor(len(p.words)), s.Get(recipe.RadixMinBits)
	even := drawn.Fit(&s.digit, lo, hi, buckets, p.code())
	if hasFastPartitions := s.Stages.Lanes() > 1 && len(s.team) == 0; !even && hasFastPartitions && len(p.words)/unevenFactor < s.Get(recipe.DistributeMinKeys) {
		return false
	}
	if !even && s.followQuantiles {
		s.sampler.FollowQuantiles(&s.digit, buckets, s.Stages, p.words, p.pending, s.frame)
		minBits++ // the search among its segments costs about a partition
	}
	if s.sampler.Entropy(s.Stages, drawn, &s.digit) < float32(minBits) {
		return false
	}
	if p.away {
		copy(p.spare, p.words)
		p.markMoved()
	}
	digit := s.digit // the buckets will have digits of their own
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[int](digit.Buckets() + 1)) {
		return false
	}
	edges := scratch.Numbers[int](s.frame, digit.Buckets()+1)
	if !s.distribute(p, edges) {
		return false
	}
	s.sortBuckets(p, &digit, 0, edges)
	return true
}

// distribute encodes p and groups it by s.digit, if there is scratch enough. It sets where
// each bucket starts, and the last ends.
func (s *Sorter[W]) distribute(p *piece[W], edges []int) bool {
	d := distribution[W]{
		stages: s.Stages, words: p.words, code: p.pending, digit: &s.digit, buckets: s.digit.Buckets(), edges: edges,
		block: s.Get(recipe.BlockGroups) * stage.GroupBytes / raw.Size[W](), stripes: max(len(s.team), 1),
	}
	defer s.frame.Rewind(s.frame.Mark())
	if !d.borrow(s.frame) {
		return false
	}
	p.markEncoded()
	if len(s.team) > 0 {
		distributeInParallel(d)
		return true
	}
	d.classify(0)
	d.plan()
	d.permute()
	d.settle()
	return true
}

// sortBuckets sorts the buckets of p that lie between some edges. They are those of a digit
// from the first given on.
func (s *Sorter[W]) sortBuckets(p *piece[W], digit *stage.Digit[W], first int, edges []int) {
	if len(s.team) > 0 {
		s.sortBucketsInParallel(*p, *digit, first, edges)
		return
	}
	for i := range len(edges) - 1 {
		s.sort(p.part(edges[i], edges[i+1], p.ofBucket(digit, first+i)))
	}
}

// bucketsFor returns how many buckets to cut n words into.
func (m *Method[W]) bucketsFor(n int) int {
	pieceKeys := m.Get(recipe.PieceKeys)
	if m.columns {
		pieceKeys = m.Get(recipe.ColumnPieceKeys)
	}
	pieces, most := n/pieceKeys, 1<<m.Get(recipe.DistributeBits)
	if needsTwoPasses := n/most > m.Get(recipe.DistributeMinKeys); needsTwoPasses {
		pieces = int(math.Sqrt(float64(pieces))) // narrow digits are faster, so they share the work
	}
	return min(max(pieces, 2<<m.Get(recipe.RadixMinBits)), most)
}

// stride is the distance between buffers. The spare cache line keeps them from
// sharing cache sets.
func (d *distribution[W]) stride() int { return d.block + cacheLine/raw.Size[W]() }

func (d *distribution[W]) borrow(f *scratch.Frame) bool {
	slots, buffers, saved := len(d.words)/d.block, d.stripes*d.buckets, d.stripes*cutsPerThread*d.block
	size := scratch.Size[uint16](d.stripes*stage.ChunkWords) + scratch.Size[W](buffers*d.stride()) + scratch.Size[[2]uint32](buffers+d.stripes*cursorGap) +
		scratch.Size[uint16](slots) + 2*scratch.Size[int32](d.buckets) + scratch.Size[int32](slots) + scratch.Size[W](saved)
	if slots >= math.MaxInt32 || !f.Reserve(size) {
		return false
	}
	d.buffers = scratch.Numbers[W](f, buffers*d.stride())
	d.cursors = scratch.Borrow[[2]uint32](f, buffers+d.stripes*cursorGap)
	d.digits = scratch.Numbers[uint16](f, d.stripes*stage.ChunkWords)
	d.labels = scratch.Numbers[uint16](f, slots)
	d.blocks = scratch.Numbers[int32](f, d.buckets)
	d.next = scratch.Numbers[int32](f, d.buckets)
	d.source = scratch.Numbers[int32](f, slots)
	d.saved = scratch.Numbers[W](f, saved)
	return true
}

// cursorGap keeps two threads' cursors off neighbouring cache lines.
const cursorGap = 64

func (d *distribution[W]) stripe(i int) (buffers []W, cursors [][2]uint32) {
	return d.buffers[i*d.buckets*d.stride():], d.cursors[i*(d.buckets+cursorGap):][:d.buckets]
}

// buffered returns the words of a bucket that a stripe has not written out.
func (d *distribution[W]) buffered(stripe, bucket int) []W {
	buffers, cursors := d.stripe(stripe)
	return buffers[bucket*d.stride() : cursors[bucket][0]]
}

func (d *distribution[W]) slot(i int) []W { return d.words[i*d.block:][:d.block] }

func (d *distribution[W]) classify(stripe int) {
	buffers, cursors := d.stripe(stripe)
	for i := range cursors {
		start := uint32(i * d.stride())
		cursors[i] = [2]uint32{start, start + uint32(d.block)}
	}
	from, to := team.Share(len(d.labels), stripe, d.stripes)
	words, labels := d.words[from*d.block:], d.labels[from:to]
	if stripe < d.stripes-1 {
		words = words[:len(labels)*d.block]
	}
	digits, written := d.digits[stripe*stage.ChunkWords:], 0
	for chunk := range slices.Chunk(words, stage.ChunkWords) {
		if !d.code.IsIdentity() {
			d.stages.Encode(chunk, chunk, d.code)
		}
		d.stages.Digits(digits, chunk, d.digit)
		written += d.stages.ScatterBlocks(words[written*d.block:], labels[written:], chunk, digits, buffers, cursors, d.block)
	}
	for i := written; i < len(labels); i++ {
		labels[i] = noBlock
	}
}

// plan finds the buckets' edges, and decides where each block goes.
// A bucket's blocks start in the slot that holds its first word. So they never
// meet another bucket's, though they may begin too early.
func (d *distribution[W]) plan() {
	clear(d.blocks)
	for _, label := range d.labels {
		if label != noBlock {
			d.blocks[label]++
		}
	}
	edge := 0
	for bucket, blocks := range d.blocks {
		d.edges[bucket] = edge
		d.next[bucket] = int32(edge / d.block)
		edge += int(blocks) * d.block
		for stripe := range d.stripes {
			edge += len(d.buffered(stripe, bucket))
		}
	}
	d.edges[d.buckets] = edge

	const unassigned = -1
	for slot := range d.source {
		d.source[slot] = unassigned
	}
	for slot, label := range d.labels {
		if label != noBlock {
			d.source[d.next[label]] = int32(slot)
			d.next[label]++
		}
	}
	// The empty slots move too, which makes every chain of moves a cycle.
	free := 0
	for slot, label := range d.labels {
		if label == noBlock {
			for d.source[free] != unassigned {
				free++
			}
			d.source[free] = int32(slot)
		}
	}
}

// permute follows each cycle of moves that is still to be made.
func (d *distribution[W]) permute() {
	for start, from := range d.source {
		if int(from) == start {
			continue
		}
		copy(d.saved, d.slot(start))
		slot := start
		for int(d.source[slot]) != start {
			slot = d.pull(slot)
		}
		copy(d.slot(slot), d.saved)
		d.source[slot] = int32(slot)
	}
}

// pull fills a slot with the block that it is due, and returns the slot that
// this frees.
func (d *distribution[W]) pull(slot int) int {
	from := int(d.source[slot])
	d.stages.CopyBlock(d.slot(slot), d.slot(from), d.slot(int(d.source[from])))
	d.source[slot] = int32(slot)
	return from
}

// settle completes the buckets, last first, since each may have begun in the
// one before it.
func (d *distribution[W]) settle() {
	for bucket := d.buckets - 1; bucket >= 0; bucket-- {
		end := d.edges[bucket]
		if d.blocks[bucket] > 0 {
			early := d.words[end-end%d.block : end]
			end = int(d.next[bucket]) * d.block
			end += copy(d.words[end:], early)
		}
		for stripe := range d.stripes {
			end += copy(d.words[end:], d.buffered(stripe, bucket))
		}
	}
}
