package words

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// retryDivisor is how far a lumpy piece is cut before another radix pass is considered.
// Its halves are likely to be lumpy too, and each look costs a good part of a partition.
const retryDivisor = 6

// tryRadix makes the radix pass that suits the size of p, if the sample says that it pays.
func (s *Sorter[W]) tryRadix(p *piece[W], drawn sample.Sample[W]) bool {
	n, alone := len(p.words), len(s.team) == 0
	switch {
	case !s.Kernel.Radix || n < s.RadixMinKeys():
		return false
	case raw.Size[W]() == 2 && s.Stages.Lanes() > 1: // it would have no vector stages
		return false
	case p.lumpyKeys > 0 && n > p.lumpyKeys/retryDivisor:
		return false
	case alone && s.columns && n <= s.Get(recipe.ColumnMaxKeys):
		return s.fitFinishingDigit(p, drawn, s.Get(recipe.ColumnKeys)) && s.tryColumns(p)
	case alone && !s.columns && n <= s.Get(recipe.SpreadMaxKeys):
		return s.fitFinishingDigit(p, drawn, s.Get(recipe.SpreadBucketKeys)) && s.tryBuckets(p)
	default:
		return n >= s.Get(recipe.DistributeMinKeys) && s.tryDistributing(p, drawn)
	}
}

// fitFinishingDigit encodes p, and makes s.digit fill buckets of the given mean size. It
// reports false unless they seem to come out about even.
func (s *Sorter[W]) fitFinishingDigit(p *piece[W], drawn sample.Sample[W], mean int) bool {
	buckets := min(max(len(p.words)/mean, 2), stage.MaxBuckets)
	if drawn.Values() < buckets || uint64(drawn.Span()) < uint64(buckets) {
		return false
	}
	// A column has little room to spare. It is cheaper to partition uneven keys until they
	// are even than to learn their quantiles as exactly as that needs.
	lo, hi := drawn.Range(p.lo, p.hi)
	if even := drawn.Fit(&s.digit, lo, hi, buckets, p.code()); !even && s.columns {
		return false
	}
	if lo != p.lo || hi != p.hi {
		// The words beyond the sample need buckets too, except a far outlier.
		p.tighten(s.Stages, p.words, p.pending)
		lo, hi = drawn.Widened(1, p.lo, p.hi)
		if even := drawn.Fit(&s.digit, lo, hi, buckets, p.code()); !even && s.columns {
			return false
		}
	}
	s.encode(p)
	// Neighbours that are alike wait for each other in a scatter, and columns then lose their lead.
	if s.sampler.FirstWordsCrowd(s.Stages, p.words, &s.digit) && (s.columns || s.sampler.Crowds(s.Stages, p.words, &s.digit)) {
		p.lumpyKeys = len(p.words)
		return false
	}
	return true
}
