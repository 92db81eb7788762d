package words

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// tryFinishing sorts p if it has one value, or fits a network.
func (s *Sorter[W]) tryFinishing(p *piece[W]) bool {
	n, home := len(p.words), p.home()
	switch {
	case p.lo == p.hi:
		s.fill(p)
		return true
	case n <= s.networkKeys && n < s.probedMinKeys:
		s.Stages.SortSmall(home, p.words, p.pending)
	case n <= s.networkKeys:
		s.sortByNetwork(home, p.words, p.pending, p.bounds, sample.ProbeOf(p.words, p.pending))
	case s.hasNarrowNetwork(n):
		_, hasHeavyValue := sample.Common(p.words)
		if hasHeavyValue || !s.provesWithin(fitsHalf, p.words, p.pending, &p.bounds, sample.ProbeOf(p.words, p.pending)) {
			return false
		}
		s.sortByNarrowNetwork(home, p.words, p.pending, p.bounds)
	default:
		return false
	}
	s.Stages.Decode(home, p.applied)
	return true
}

// fill sorts a piece whose bounds are equal.
func (s *Sorter[W]) fill(p *piece[W]) {
	if p.away || !p.applied.IsIdentity() {
		s.Stages.Fill(p.home(), p.code().Decode(p.lo))
	}
}

// provesWithin reports whether the span of some keys fits. It tightens their bounds if only the
// span of their probe does.
func (m *Method[W]) provesWithin(fits func(span W) bool, keys []W, code order.Code[W], b *bounds[W], probe sample.Probe[W]) bool {
	if !fits(b.span()) && fits(probe.Span) {
		b.tighten(m.Stages, keys, code)
	}
	return fits(b.span())
}

// sortByNetwork sorts keys that fit a network from src into dst, which may be src itself.
// It takes the fastest lanes that their span allows, and needs no scratch.
func (m *Method[W]) sortByNetwork(dst, src []W, code order.Code[W], b bounds[W], probe sample.Probe[W]) {
	n := len(src)
	switch {
	case n >= heavyMinRows*m.Stages.Lanes() && probe.HasTie && m.tryHeavyValue(dst, src, code, b):
	case m.hasNarrowNetwork(n) && m.provesWithin(fitsHalf, src, code, &b, probe):
		m.sortByNarrowNetwork(dst, src, code, b)
	case m.Stages.HasFloatNetwork(n) && m.provesWithin(stage.FitsFloats, src, code, &b, probe):
		m.Stages.SortAsFloats(dst, src, code, b.lo)
	default:
		m.Stages.SortSmall(dst, src, code)
	}
}

const (
	// heavyMinRows of keys take a network several times as long as the calls that avoid it.
	heavyMinRows = 16
	// A value is heavy if one key in so many has it. Taking those out costs about a quarter of a network.
	heavyDivisor = 3
)

// tryHeavyValue is sortByNetwork for keys of which many have one word. It sorts only the others.
func (m *Method[W]) tryHeavyValue(dst, src []W, code order.Code[W], b bounds[W]) bool {
	key, ok := sample.Common(src)
	if !ok {
		return false
	}
	n, word := len(src), code.Encode(key)
	copies := m.Stages.Count(src, key)
	if copies < n/heavyDivisor {
		return false
	}
	others := dst[:n-copies]
	if copies < n {
		m.Stages.Remove(dst, src, key)
	}
	if len(others) < m.probedMinKeys {
		m.Stages.SortSmall(others, others, code)
	} else {
		m.sortByNetwork(others, others, code, b, sample.ProbeOf(others, code))
	}
	m.insertCopies(dst[:n], len(others), word, code)
	return true
}

// insertCopies completes keys, of which the first few are sorted, with copies of a word.
func (m *Method[W]) insertCopies(keys []W, sorted int, word W, code order.Code[W]) {
	less := merge.CountBelow(keys[:sorted], word, code)
	greater := len(keys) - (sorted - less)
	raw.Move(keys[greater:], keys[less:sorted])
	m.Stages.Fill(keys[less:greater], code.Decode(word))
}
