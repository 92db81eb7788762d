package sortkernels

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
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
	leaves  *leaf.Set[W]
	words   []W
	code    order.Code[W] // encodes the words as they are read
	digit   leaf.Digit[W]
	buckets int
	block   int // words in a block
	stripes int // threads, each of which classifies one stripe of the words

	buffers []W         // by stripe, then bucket
	cursors [][2]uint32 // likewise; each is into its stripe's buffers
	labels  []uint16    // the bucket of the block in each slot
	blocks  []int32     // how many each bucket has
	next    []int32     // each bucket's next free slot
	source  []int32     // the slot whose block each slot is due
	saved   []W         // blocks taken out to open the permutation's cycles
}

// cachedWords is how many words to take through two passes at a time, so that
// the second finds them in the first-level cache.
const cachedWords = 1024

// noBlock labels a slot that holds nothing of value.
const noBlock = math.MaxUint16

func (s *sorter[W]) sortByDistributing(p *piece[W], sample sample[W]) bool {
	n, minBits := len(p.words), s.params.RadixMinBits
	digit, entropy := sample.digit(min(max(n/s.params.PieceKeys, 2<<minBits), 1<<s.params.DistributeBits))
	if entropy < float32(minBits) {
		return false
	}
	d := distribution[W]{
		leaves: s.leaves, words: p.words, code: p.pending, digit: digit, buckets: digit.Buckets(),
		block: s.params.BlockGroups * leaf.GroupBytes / raw.Size[W](), stripes: max(len(s.team), 1),
	}
	if !d.reserve(&s.arena) {
		return false
	}

	if !p.pending.IsIdentity() {
		p.pending, p.applied = order.Code[W]{}, p.pending
	}

	first := len(s.edges)
	if len(s.team) > 0 {
		s.distributeInParallel(d)
		s.sortBucketsInParallel(*p, digit, s.edges[first:])
	} else {
		d.classify(0)
		s.edges = d.plan(s.edges)
		d.permute()
		d.settle(s.edges[first:])
		for i := range d.buckets {
			s.sort(p.bucket(digit, s.edges[first:first+d.buckets+1], i))
		}
	}
	s.edges = s.edges[:first]
	return true
}

// bucket returns the i-th of the pieces into which digit has cut p.
func (p *piece[W]) bucket(digit leaf.Digit[W], edges []int, i int) piece[W] {
	lo, hi := p.lo, p.hi
	if i > 0 {
		lo = digit.Start(i)
	}
	if i+2 < len(edges) {
		hi = digit.Start(i+1) - 1
	}
	return p.part(edges[i], edges[i+1], lo, hi)
}

// stride is the distance between buffers. The spare cache line keeps them from
// sharing cache sets.
func (d *distribution[W]) stride() int { return d.block + 64/raw.Size[W]() }

func (d *distribution[W]) reserve(arena *scratch.Arena) bool {
	slots, buffers, saved := len(d.words)/d.block, d.stripes*d.buckets, d.stripes*cutsPerThread*d.block
	size := scratch.Size[W](buffers*d.stride()) + scratch.Size[[2]uint32](buffers+d.stripes*cursorGap) +
		scratch.Size[uint16](slots) + 2*scratch.Size[int32](d.buckets) + scratch.Size[int32](slots) + scratch.Size[W](saved)
	if slots >= math.MaxInt32 || !arena.Reset(size) {
		return false
	}
	d.buffers = scratch.Take[W](arena, buffers*d.stride())
	d.cursors = scratch.Take[[2]uint32](arena, buffers+d.stripes*cursorGap)
	d.labels = scratch.Take[uint16](arena, slots)
	d.blocks = scratch.Take[int32](arena, d.buckets)
	d.next = scratch.Take[int32](arena, d.buckets)
	d.source = scratch.Take[int32](arena, slots)
	d.saved = scratch.Take[W](arena, saved)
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
	from, to := share(len(d.labels), stripe, d.stripes)
	words, labels := d.words[from*d.block:], d.labels[from:to]
	if stripe < d.stripes-1 {
		words = words[:len(labels)*d.block]
	}
	written := 0
	for chunk := range slices.Chunk(words, cachedWords) {
		if !d.code.IsIdentity() {
			d.leaves.Encode(chunk, chunk, d.code)
		}
		written += d.leaves.Classify(words[written*d.block:], labels[written:], chunk, buffers, cursors, d.block, d.digit)
	}
	for i := written; i < len(labels); i++ {
		labels[i] = noBlock
	}
}

// plan appends the buckets' edges to edges, and decides where each block goes.
// A bucket's blocks start in the slot that holds its first word. So they never
// meet another bucket's, though they may begin too early.
func (d *distribution[W]) plan(edges []int) []int {
	clear(d.blocks)
	for _, label := range d.labels {
		if label != noBlock {
			d.blocks[label]++
		}
	}
	edge := 0
	for bucket, blocks := range d.blocks {
		edges = append(edges, edge)
		d.next[bucket] = int32(edge / d.block)
		edge += int(blocks) * d.block
		for stripe := range d.stripes {
			edge += len(d.buffered(stripe, bucket))
		}
	}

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
	return append(edges, edge)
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
	d.leaves.CopyBlock(d.slot(slot), d.slot(from), d.slot(int(d.source[from])))
	d.source[slot] = int32(slot)
	return from
}

// settle completes the buckets, last first, since each may have begun in the
// one before it.
func (d *distribution[W]) settle(edges []int) {
	for bucket := d.buckets - 1; bucket >= 0; bucket-- {
		end := edges[bucket]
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
