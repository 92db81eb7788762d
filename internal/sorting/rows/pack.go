package rows

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// A packed word has the leading bits of a key above its position.
type packed interface{ uint32 | uint64 }

// A packing is the means to make and to sort packed words of one size.
type packing[W order.Word, P packed] struct {
	*words.Method[P]
	pack func(dst []P, src []W, p stage.Packing[W], first int)
}

// fewKeys leave 23 bits of a short word to the key, which tell most of them apart even
// if they are floats of many magnitudes.
const fewKeys = 512

func positionBits(n int) int { return bits.Len(uint(n - 1)) }

// sortByPacking sorts p by way of packed words. Short ones sort faster, but tie too
// often unless the keys are few, or spread out over their range.
func (s *sorter[W]) sortByPacking(p piece, spreadOut bool) {
	keys, t := s.keys[p.from:p.to], s.table
	t.reserve(t.movers)
	if !p.stashed {
		for _, m := range t.movers {
			m.stash(p.from, p.to)
		}
	}
	defer s.frame.Rewind(s.frame.Mark())

	lo, hi := s.bounds(keys, ^W(0))
	fitsShort := bits.Len64(uint64(hi-lo))+positionBits(len(keys)) <= 32
	short := len(keys) <= s.Get(recipe.ShortPackMaxKeys) && (spreadOut || fitsShort)
	if short || !t.movesKeys() && raw.Size[int]() == 4 {
		words := roomForWords[uint32](s, len(keys))
		mask := sortPacked(s, &s.short, words, keys, lo, hi)
		for _, m := range t.movers {
			m.gather32(p.from, words, mask)
		}
		return
	}
	words := roomForWords[uint64](s, len(keys))
	mask := sortPacked(s, &s.long, words, keys, lo, hi)
	for _, m := range t.movers {
		m.gather64(p.from, words, mask)
	}
}

// roomForWords returns n words, in the positions of an argsort if they are the same size.
func roomForWords[P packed, W order.Word](s *sorter[W], n int) []P {
	if !s.table.movesKeys() && raw.Size[int]() == raw.Size[P]() {
		return raw.Slice[P](s.table.positions)
	}
	return scratch.Numbers[P](&s.frame, n)
}

// sortPacked fills words so that their bits under mask are the positions of keys, which
// lie from lo to hi, in stable order.
func sortPacked[W order.Word, P packed](s *sorter[W], with *packing[W, P], words []P, keys []W, lo, hi W) (mask P) {
	r := newRefiner(s, with, keys)
	layout := r.layout(lo, hi)
	for first := 0; first < len(keys); first += stage.ChunkWords {
		chunk := keys[first:min(first+stage.ChunkWords, len(keys))]
		with.pack(words[first:], s.wordsOf(chunk), layout, first)
	}
	r.sort(words, layout)
	r.release()
	return r.mask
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
func sortAsRun[W order.Word, P packed](s *sorter[W], with *packing[W, P], positions []int) {
	r, words := newRefiner(s, with, s.keys), raw.Slice[P](positions)
	r.sortRun(words)
	r.release()
	unpack(positions, words, r.mask)
}
