package words

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// countedValues returns the most values that n words are worth counting in.
func (m *Method[W]) countedValues(n int) uint64 {
	if uint64(n) > math.MaxUint32 {
		return 0 // a counter might wrap
	}
	return uint64(min(m.Get(recipe.CountMaxRange), n/m.Get(recipe.CountMinRepeats)))
}

// countingWindow returns a range that is narrow enough to count in, and that holds all of the words
// within some bounds or nearly all of their sample. Counts and sizes often have such a body, and a
// long tail.
func (m *Method[W]) countingWindow(n int, b bounds[W], drawn sample.Sample[W]) (window bounds[W], ok bool) {
	const (
		tailDivisor  = 32 // of the sample, at each end; a key outside costs as much as ten inside
		marginWidths = 2  // of the body, on each side, take in most of a tail, and cost little if there is none
	)
	tail := len(drawn) / tailDivisor
	body, values := drawn[tail:len(drawn)-tail], m.countedValues(n)
	width := uint64(body.Span())
	boundsFit, bodyFitsEasily := uint64(b.span()) < values, width < values-values/4
	if !boundsFit && !bodyFitsEasily || drawn.Distinct() < m.Get(recipe.CountMinValues) {
		return window, false
	}
	margin := marginWidths * width
	if !boundsFit {
		margin = min(margin, (values-1-width)/2)
	}
	return bounds[W]{
		lo: body.Least() - W(min(margin, uint64(body.Least()-b.lo))),
		hi: body.Greatest() + W(min(margin, uint64(b.hi-body.Greatest()))),
	}, true
}

// tryCounting sorts p if its sample shows a window to count it in. It sorts the words outside apart.
func (s *Sorter[W]) tryCounting(p *piece[W], drawn sample.Sample[W]) bool {
	window, ok := s.countingWindow(len(p.words), p.bounds, drawn)
	return ok && s.tryCountingIn(p, window)
}

// tryCountingIn sorts p if there is room for the counters of a window.
func (s *Sorter[W]) tryCountingIn(p *piece[W], window bounds[W]) bool {
	defer s.frame.Rewind(s.frame.Mark())
	c, ok := newCounters(s.frame, int(window.span())+1, len(p.words))
	if !ok {
		return false
	}
	if p.pending.IsFloat() {
		s.encode(p)
	}
	outliers := p.home()[:count(&c, p.home(), p.words, p.pending.Flip, window.lo)]
	p.markAtHome()
	s.lead(s.team, p.part(0, len(outliers), bounds[W]{lo: p.lo, hi: p.hi}))

	code := p.code()
	less := merge.CountBelow(outliers, window.lo, code)
	greater := len(p.words) - (len(outliers) - less)
	raw.Move(p.words[greater:], outliers[less:])
	s.Stages.Expand(p.words[less:greater], c.totals(), window.lo, code)
	return true
}

// Counters are four tables, which keys go to in turn. A key that repeats then seldom waits for its
// last count to be stored. If they would be large, they are all the same table.
type counters [4][]uint32

func newCounters(f *scratch.Frame, values, n int) (c counters, ok bool) {
	const (
		mostApart    = 1 << 10 // values, whose four tables take half of a first-level cache
		keysPerValue = 32      // make up for clearing and adding the tables
	)
	tables := 1
	if values <= min(mostApart, n/keysPerValue) {
		tables = len(c)
	}
	if !f.Reserve(scratch.Size[uint32](tables * values)) {
		return c, false
	}
	all := scratch.Numbers[uint32](f, tables*values)
	clear(all)
	for i := range c {
		c[i] = all[i%tables*values:][:values]
	}
	return c, true
}

func (c *counters) totals() []uint32 {
	if areApart := &c[0][0] != &c[1][0]; areApart {
		for i := range c[0] {
			c[0][i] += c[1][i] + c[2][i] + c[3][i]
		}
	}
	return c[0]
}

// count counts the keys whose words, key^flip, have counters from lo on. It copies the others to
// outliers, which may be keys itself, and returns their number.
func count[W order.Word](c *counters, outliers, keys []W, flip, lo W) (n int) {
	for {
		keys = keys[countInside(c, keys, flip, lo):]
		if len(keys) == 0 {
			return n
		}
		if i := uint64(keys[0] ^ flip - lo); i < uint64(len(c[0])) {
			c[0][i]++
		} else {
			outliers[n] = keys[0]
			n++
		}
		keys = keys[1:]
	}
}

// countInside counts keys up to the first outlier or the last few, and returns their number. On its
// own, it keeps its state in registers.
//
//go:noinline
func countInside[W order.Word](c *counters, keys []W, flip, lo W) (n int) {
	first := c[0]
	second, third, fourth, values := c[1][:len(first)], c[2][:len(first)], c[3][:len(first)], uint64(len(first))
	for ; n < len(keys)-3; n += 4 {
		i := uint64(keys[n] ^ flip - lo)
		if i >= values {
			return n
		}
		first[i]++
		if i = uint64(keys[n+1] ^ flip - lo); i >= values {
			return n + 1
		}
		second[i]++
		if i = uint64(keys[n+2] ^ flip - lo); i >= values {
			return n + 2
		}
		third[i]++
		if i = uint64(keys[n+3] ^ flip - lo); i >= values {
			return n + 3
		}
		fourth[i]++
	}
	return n
}
