package words

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A piece is words that remain to be sorted.
//
// Once it fits in cache it gets a spare, and each partition copies it from one array to the other,
// which is faster than working in place. So either the words are at home, or the spare is.
//
// Keys are encoded as late as they can be and decoded as early, so that both
// happen in cache. At most one of the two codes is not the identity.
type piece[W order.Word] struct {
	words []W
	spare []W  // as long as words, or nil
	away  bool // whether the sorted keys belong in the spare
	bounds[W]
	pending   order.Code[W] // still to be applied, if words holds keys
	applied   order.Code[W] // to be undone, once they are sorted
	varied    bool          // whether a tally of a larger piece met values that its sample had missed
	lumpyKeys int           // the size of the last larger piece that no digit could spread, if any
	passes    int           // how many more it may take before the fallback
}

func newPiece[W order.Word](keys []W, code order.Code[W]) piece[W] {
	return piece[W]{words: keys, pending: code, bounds: anyWord[W](), passes: maxPasses(len(keys))}
}

// maxPasses is twice what even partitions of n keys take, as in introsort.
func maxPasses(n int) int { return 2 * bits.Len(uint(n)) }

// home returns where the sorted keys belong.
func (p *piece[W]) home() []W {
	if p.away {
		return p.spare
	}
	return p.words
}

// markMoved records that a pass has written the words to the spare.
func (p *piece[W]) markMoved() { p.words, p.spare, p.away = p.spare, p.words, !p.away }

// markAtHome records that a pass has written the words to their home.
func (p *piece[W]) markAtHome() {
	if p.away {
		p.markMoved()
	}
}

// part returns what a pass over p left in words[from:to].
func (p *piece[W]) part(from, to int, b bounds[W]) piece[W] {
	part := *p
	part.words, part.bounds = p.words[from:to], b
	if p.spare != nil {
		part.spare = p.spare[from:to]
	}
	part.passes--
	return part
}

// code returns the code that p's words are, or will be, in.
func (p *piece[W]) code() order.Code[W] {
	if p.pending.IsIdentity() {
		return p.applied
	}
	return p.pending
}

// markEncoded records that the pending code has been applied.
func (p *piece[W]) markEncoded() {
	if !p.pending.IsIdentity() {
		p.pending, p.applied = order.Code[W]{}, p.pending
	}
}

func (s *Sorter[W]) encode(p *piece[W]) {
	if !p.pending.IsIdentity() {
		s.Stages.Encode(p.words, p.words, p.pending)
		p.markEncoded()
	}
}
