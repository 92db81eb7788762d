package words

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

const (
	// looseFactor tells bounds that are worth a pass to tighten. Looser ones waste over two bits.
	looseFactor = 4
	// tieWindow words are sorted at once where prefixes have tied, since ties come in crowds.
	tieWindow = 32
	// If one word in so many had to be sorted again, partitions would have been faster. The next few
	// pieces, in this sort or the next, are likely to be alike, and are not tried.
	tiedDivisor, pausedPieces = 4, 8
)

// tryPrefixes sorts 64-bit words by way of a network of 32-bit words. Each of those has the leading
// bits of a word above its position. It declines if the sample shows that many would tie.
func (s *Sorter[W]) tryPrefixes(p *piece[W], drawn sample.Sample[W]) bool {
	n, positionBits := len(p.words), bits.Len(uint(len(p.words)-1))
	if n > s.prefixKeys {
		return false
	}
	if s.prefixPause > 0 {
		s.prefixPause--
		return false
	}
	if !drawn.Sparse(n, stage.PackingOf[uint32](drawn.Least(), drawn.Greatest(), positionBits).Drop) {
		return false
	}
	if drawn.Span() < p.span()/looseFactor {
		p.tighten(s.Stages, p.words, p.pending)
	}
	packing := stage.PackingOf[uint32](p.lo, p.hi, positionBits)
	defer s.frame.Rewind(s.frame.Mark())
	if !drawn.Sparse(n, packing.Drop) || !s.frame.Reserve(scratch.Size[W](n)+scratch.Size[uint32](n)) {
		return false
	}

	words, home := p.words, p.home()
	if !p.away {
		words = scratch.Numbers[W](s.frame, n)
		s.Stages.Encode(words, p.words, p.pending)
	}
	packed, mask := scratch.Numbers[uint32](s.frame, n), uint32(1)<<positionBits-1
	s.Stages.Pack32(packed, words, packing, 0)
	s.narrower.To32.Stages.SortSmall(packed, packed, order.Code[uint32]{})
	stage.GatherWords(s.Stages, home, words, packed, mask)
	if s.breakTies(home, packed, mask) > n/tiedDivisor {
		s.prefixPause = pausedPieces
	}
	s.Stages.Decode(home, p.code())
	return true
}

// breakTies sorts words that are in the order of their packed prefixes. Most ties are between equal
// words, so it looks only where the words descend. It returns how many it sorted again.
func (s *Sorter[W]) breakTies(words []W, packed []uint32, mask uint32) (sortedAgain int) {
	for sorted := 0; ; {
		descent := sorted + s.Stages.SortedPrefix(words[sorted:], order.Code[W]{})
		if descent == len(words) {
			return sortedAgain
		}
		from, to := stage.TiedRun(packed, mask, descent)
		if to-from <= tieWindow {
			to = min(from+tieWindow, len(words))
			s.Stages.SortSmall(words[from:to], words[from:to], order.Code[W]{})
		} else {
			run := anyWord[W]()
			run.tighten(s.Stages, words[from:to], order.Code[W]{})
			s.sortApart(words[from:to], run)
		}
		sorted, sortedAgain = to-1, sortedAgain+to-from
	}
}
