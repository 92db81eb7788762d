package words

import (
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// tryFinishing sorts src into dst, which may be src itself, if that takes no partition.
func (s *Sorter[W]) tryFinishing(dst, src []W, code order.Code[W], b *bounds[W]) bool {
	n := len(src)
	switch {
	case n < sample.ProbeSize:
		s.Stages.SortSmall(dst, src, code)
	case b.lo == b.hi:
		s.Stages.Fill(dst[:n], code.Decode(b.lo))
	case s.countable(b.span(), n) && s.tryCounting(dst, src, code, *b):
	case n <= s.networkKeys:
		s.sortByNetwork(dst, src, code, *b, sample.ProbeOf(src, code))
	case s.hasNarrowNetwork(n) && s.provesWithin(fitsHalf, src, code, b, sample.ProbeOf(src, code)):
		s.sortByNarrowNetwork(dst, src, code, *b)
	default:
		return false
	}
	return true
}

// provesWithin reports whether the span of some keys fits. It tightens their bounds if only the
// span of their probe does.
func (m *Method[W]) provesWithin(fits func(span W) bool, keys []W, code order.Code[W], b *bounds[W], probe sample.Probe[W]) bool {
	if !fits(b.span()) && fits(probe.Span) {
		b.tighten(m.Stages, keys, code)
	}
	return fits(b.span())
}

// sortByNetwork sorts from sample.ProbeSize to NetworkKeys keys from src into dst, which may be
// src itself. It takes the fastest lanes that their span allows, and needs no scratch.
func (m *Method[W]) sortByNetwork(dst, src []W, code order.Code[W], b bounds[W], probe sample.Probe[W]) {
	n := len(src)
	switch {
	case n >= heavyMinRows*m.Stages.Lanes() && probe.Repeats && m.tryHeavyValue(dst, src, code, b, probe.Median):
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
func (m *Method[W]) tryHeavyValue(dst, src []W, code order.Code[W], b bounds[W], word W) bool {
	n, key := len(src), code.Decode(word)
	if m.Stages.Count(src, key) < n/heavyDivisor {
		return false
	}
	others := dst[:m.Stages.Remove(dst, src, key)]
	if len(others) < sample.ProbeSize {
		m.Stages.SortSmall(others, others, code)
	} else {
		m.sortByNetwork(others, others, code, b, sample.ProbeOf(others, code))
	}
	less := merge.CountBelow(others, word, code)
	greater := others[less:]
	copy(dst[n-len(greater):], greater)
	m.Stages.Fill(dst[less:n-len(greater)], key)
	return true
}
