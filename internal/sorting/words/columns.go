package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// spillDivisor limits the words that full columns turn away to one in so many. They
// are sorted a second time, and beyond that a partition would be the better start.
const spillDivisor = 4

// tryColumns sorts an encoded piece that fits in cache. One pass by s.digit, with no
// histogram, scatters it into the columns of a matrix, and networks sort those straight
// back into place.
func (s *Sorter[W]) tryColumns(p *piece[W]) bool {
	n, columns := len(p.words), s.digit.Buckets()
	spillRoom := n/spillDivisor + stage.ChunkWords
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[W](spillRoom) + scratch.Size[uint16](stage.ChunkWords) + stage.MatrixSize[W](columns)) {
		return false
	}
	spill := scratch.Numbers[W](s.frame, spillRoom)
	afterSpill := s.frame.Mark()
	digits, matrix := scratch.Numbers[uint16](s.frame, stage.ChunkWords), stage.NewMatrix[W](s.frame, columns)

	// The next piece lies just after this one, and is fetched meanwhile.
	spilled, next := 0, p.words[n:cap(p.words)]
	for chunk := range slices.Chunk(p.words, stage.ChunkWords) {
		s.Stages.Digits(digits, chunk, &s.digit)
		spilled += s.Stages.ScatterColumns(&matrix, chunk, digits, spill[spilled:], next)
		if spilled > n/spillDivisor {
			p.lumpyKeys = n
			return false
		}
		next = next[min(len(chunk), len(next)):]
	}
	home := p.home()
	s.Stages.SortColumns(home[spilled:], &matrix, p.lo, p.hi)
	s.frame.Rewind(afterSpill)

	if spilled > 0 {
		s.sort(piece[W]{words: spill[:spilled], bounds: bounds[W]{lo: p.lo, hi: p.hi}, lumpyKeys: spilled, passes: p.passes - 1})
		merge.Into(s.Stages, home, home[spilled:], spill[:spilled], order.Code[W]{})
	}
	s.Stages.Decode(home, p.applied)
	return true
}
