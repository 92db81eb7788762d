package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// fitFinishingDigit encodes p, and makes s.digit fill buckets of the given mean size. It
// reports false unless they seem to come out about even.
func (s *Sorter[W]) fitFinishingDigit(p *piece[W], drawn sample.Sample[W], mean int) bool {
	buckets := min(max(len(p.words)/mean, 2), stage.MaxBuckets)
	if drawn.Values() < buckets || uint64(drawn.Greatest()-drawn.Least()) < uint64(buckets) {
		return false
	}
	// Known bounds that leave over an eighth of the buckets empty are worth a pass.
	if lo, hi := drawn.Widened(8, p.lo, p.hi); lo != p.lo || hi != p.hi {
		s.tighten(p)
	}
	s.encode(p)
	// A far outlier shares the first or the last bucket.
	lo, hi := drawn.Widened(1, p.lo, p.hi)
	if even := drawn.Fit(&s.digit, lo, hi, buckets, p.code()); !even {
		if !s.followQuantiles || len(p.words) < s.Get(recipe.QuantileMinKeys) {
			return false
		}
		s.bendDigit(p, buckets+buckets/8) // with headroom for the error of the quantiles
	}
	return !s.sampler.Spread(s.Stages, drawn, &s.digit).Lumpy(s.digit.Buckets())
}

// spillDivisor limits the words that full columns turn away to one in so many. They
// are sorted a second time, and beyond that a partition would be the better start.
const spillDivisor = 4

// tryColumns sorts a piece that fits in cache. One pass, with no histogram, scatters
// it into the columns of a matrix, and networks sort those straight back into place.
func (s *Sorter[W]) tryColumns(p *piece[W], drawn sample.Sample[W]) bool {
	if !s.fitFinishingDigit(p, drawn, s.Get(recipe.ColumnKeys)) {
		return false
	}
	n, columns := len(p.words), s.digit.Buckets()
	spillRoom := n/spillDivisor + stage.ChunkWords
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[W](spillRoom) + scratch.Size[uint16](stage.ChunkWords) + stage.MatrixSize[W](columns)) {
		return false
	}
	spill := scratch.Numbers[W](&s.frame, spillRoom)
	afterSpill := s.frame.Mark()
	digits, matrix := scratch.Numbers[uint16](&s.frame, stage.ChunkWords), stage.NewMatrix[W](&s.frame, columns)

	// The next piece lies just after this one, and is fetched meanwhile.
	spilled, next := 0, p.words[n:cap(p.words)]
	for chunk := range slices.Chunk(p.words, stage.ChunkWords) {
		s.Stages.Digits(digits, chunk, &s.digit)
		spilled += s.Stages.ScatterColumns(&matrix, chunk, digits, spill[spilled:], next)
		if spilled > n/spillDivisor {
			return false
		}
		next = next[min(len(chunk), len(next)):]
	}
	s.Stages.SortColumns(p.words[spilled:], &matrix, p.lo, p.hi)
	s.frame.Rewind(afterSpill)

	if spilled > 0 {
		s.sort(piece[W]{words: spill[:spilled], lo: p.lo, hi: p.hi, passes: p.passes - 1})
		merge.Into(s.Stages, p.words, p.words[spilled:], spill[:spilled], order.Code[W]{})
	}
	s.Stages.Decode(p.words, p.applied)
	return true
}
