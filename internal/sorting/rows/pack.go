package rows

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// A packing is the means to make and to sort packed words of one size.
type packing[W order.Word, P stage.Packed] struct {
	*words.Method[P]
	pack func(dst []P, src []W, p stage.Packing[W], first int)
}

// fewKeys need no sample. They leave 23 bits of a short word to the key, which tell most
// of them apart even if they are floats of many magnitudes.
const fewKeys = 512

func positionBits(n int) int { return bits.Len(uint(n - 1)) }

// stash puts a copy of p into the spares, from which a gather reads.
func (s *sorter[W]) stash(p piece) {
	s.table.reserve(s.table.movers)
	if !p.stashed {
		for _, m := range s.table.movers {
			m.stash(p.from, p.to)
		}
	}
}

// sortByPacking sorts p by way of packed words. Short ones sort faster, unless a sample,
// if there is one, shows that they would tie too often.
func (s *sorter[W]) sortByPacking(p piece, drawn sample.Sample[W]) {
	keys, t := s.keys[p.from:p.to], s.table
	s.stash(p)
	defer s.frame.Rewind(s.frame.Mark())

	// Over a wider range than this, the same bits are packed whatever its ends.
	half := ^W(0) / 2
	lo, hi := s.bounds(keys, half)
	if hi-lo > half {
		lo, hi = 0, ^W(0)
	}
	dropped := bits.Len64(uint64(hi-lo)) + positionBits(len(keys)) - 32
	short := dropped <= 0 || len(keys) <= s.Get(recipe.ShortPackMaxKeys) && drawn.Sparse(len(keys), dropped)
	if short || !t.movesKeys() && raw.Size[int]() == 4 {
		sortPacked(s, &s.short, p, lo, hi, mover.gather32)
	} else {
		sortPacked(s, &s.long, p, lo, hi, mover.gather64)
	}
}

// sortPacked sorts p, whose words lie from lo to hi, by way of packed words of one size.
func sortPacked[W order.Word, P stage.Packed](s *sorter[W], with *packing[W, P], p piece, lo, hi W, gather func(mover, int, []P, P)) {
	keys := s.keys[p.from:p.to]
	var words []P
	inPositions := !s.table.movesKeys() && raw.Size[int]() == raw.Size[P]()
	if inPositions {
		words = raw.Slice[P](s.table.positions)
	} else {
		words = scratch.Numbers[P](&s.frame, len(keys))
	}

	r := newRefiner(s, with, keys)
	layout := r.layout(lo, hi)
	for first := 0; first < len(keys); first += stage.ChunkWords {
		chunk := keys[first:min(first+stage.ChunkWords, len(keys))]
		with.pack(words[first:], s.wordsOf(chunk), layout, first)
	}
	r.sort(words, layout)

	if inPositions {
		with.Stages.Mask(words, r.mask)
		return
	}
	for _, m := range s.table.movers {
		gather(m, p.from, words, r.mask)
	}
}

// sortPositions sorts some of an argsort's positions, which ascend, by their keys.
func (s *sorter[W]) sortPositions(positions []int) {
	if raw.Size[int]() == 4 {
		sortAsRun(s, &s.short, positions)
	} else {
		sortAsRun(s, &s.long, positions)
	}
}

// sortAsRun sees positions as packed words that all tie, since they have no leading bits.
func sortAsRun[W order.Word, P stage.Packed](s *sorter[W], with *packing[W, P], positions []int) {
	r, words := newRefiner(s, with, s.keys), raw.Slice[P](positions)
	r.sortRun(words)
	with.Stages.Mask(words, r.mask)
}
