package words

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// Words whose span fits half their bits are sorted in lanes of half the size. A vector then
// holds twice as many, and on most processors compares them faster too.

// Narrower has the methods for words of half some size. Either may be nil.
type Narrower struct {
	To32 *Method[uint32]
	To16 *Method[uint16]
}

// networkKeys returns the most words of half a size that a vector network takes, or 0.
func (n Narrower) networkKeys(wordBytes int) int {
	switch {
	case wordBytes == 8 && n.To32 != nil && n.To32.Stages.Lanes() > 1:
		return n.To32.networkKeys
	case wordBytes == 4 && n.To16 != nil && n.To16.Stages.Lanes() > 1:
		return n.To16.networkKeys
	default:
		return 0
	}
}

func fitsHalf[W order.Word](span W) bool { return uint64(span)>>(4*raw.Size[W]()) == 0 }

// hasNarrowNetwork reports whether n words are best sorted by a network of narrower lanes, if
// they fit those.
func (m *Method[W]) hasNarrowNetwork(n int) bool {
	return m.narrowMinKeys <= n && n <= m.narrowNetworkKeys
}

// sortByNarrowNetwork sorts src into dst, which may be src itself. The narrow words take half of dst.
func (m *Method[W]) sortByNarrowNetwork(dst, src []W, code order.Code[W], b bounds[W]) {
	code = code.Plus(-b.lo)
	halves := m.Stages.Narrow(dst, src, code)
	switch to32, to16 := m.narrower.To32, m.narrower.To16; {
	case raw.Size[W]() == 4:
		words := raw.Slice[uint16](halves)
		to16.Stages.SortSmall(words, words, order.Code[uint16]{})
	case to32.hasNarrowNetwork(len(src)) && fitsHalf(uint32(b.span())):
		words := raw.Slice[uint32](halves)
		to32.sortByNarrowNetwork(words, words, order.Code[uint32]{}, bounds[uint32]{hi: uint32(b.span())})
	default:
		words := raw.Slice[uint32](halves)
		to32.Stages.SortSmall(words, words, order.Code[uint32]{})
	}
	m.Stages.Widen(dst[:len(src)], halves, code)
}

// tryNarrowing sorts a piece of 64-bit words in 32-bit lanes, if its sample suggests that those
// hold it, and they do. Only networks gain from 16-bit lanes, so no longer piece is moved to those.
func (s *Sorter[W]) tryNarrowing(p *piece[W], drawn sample.Sample[W]) bool {
	canNarrow := raw.Size[W]() == 8 && s.narrowNetworkKeys > 0 && len(p.words) >= s.narrowMinKeys && len(s.team) == 0
	if !canNarrow || !fitsHalf(drawn.Span()) {
		return false
	}
	if !fitsHalf(p.span()) {
		p.tighten(s.Stages, p.words, p.pending)
	}
	if !fitsHalf(p.span()) {
		return false
	}
	halves := s.Stages.Narrow(p.home(), p.words, p.pending.Plus(-p.lo))
	narrow := newPiece(raw.Slice[uint32](halves), order.Code[uint32]{})
	narrow.bounds = bounds[uint32]{hi: uint32(p.span()), tight: p.tight}
	narrow.passes = p.passes
	s.narrowSorter().sort(narrow)
	s.Stages.Widen(p.home(), halves, p.code().Plus(-p.lo))
	return true
}

// narrowSorter returns the sorter of 32-bit words that shares s's scratch.
func (s *Sorter[W]) narrowSorter() *Sorter[uint32] {
	if s.as32 == nil {
		s.as32 = new(Sorter[uint32])
		s.as32.start(s.frame)
	}
	s.as32.Method = s.narrower.To32
	return s.as32
}
