package rows

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// A refiner puts packed words into the order of their keys. It sorts them by the bits
// that they hold, and then each run that ties by the next bits, until none is left.
type refiner[W order.Word, P stage.Packed] struct {
	rows *sorter[W]
	*packing[W, P]

	keys         []W // by position
	positionBits int
	mask         P // of the position
}

func newRefiner[W order.Word, P stage.Packed](s *sorter[W], with *packing[W, P], keys []W) refiner[W, P] {
	width := positionBits(len(keys))
	return refiner[W, P]{rows: s, packing: with, keys: keys, positionBits: width, mask: 1<<width - 1}
}

// layout keeps as many bits of the words from lo to hi as fit above a position.
func (r *refiner[W, P]) layout(lo, hi W) stage.Packing[W] {
	return stage.PackingOf[P](lo, hi, r.positionBits)
}

// sort sorts words that were packed by a layout.
func (r *refiner[W, P]) sort(packed []P, layout stage.Packing[W]) {
	r.Sort(packed, order.Code[P]{}, words.Limits{Threads: r.rows.threads, MaxScratch: math.MaxInt})
	if layout.Drop > 0 {
		r.breakTies(packed)
	}
}

// fetch returns the words of the keys of up to stage.ChunkWords packed words.
func (r *refiner[W, P]) fetch(packed []P) []W {
	keys := r.rows.chunk[:len(packed)]
	stage.GatherWords(r.rows.stages, keys, r.keys, packed, r.mask)
	return r.rows.wordsOf(keys)
}

// sortRun sorts words by packing them again over the range of their own keys. Those of
// equal keys must be in order.
func (r *refiner[W, P]) sortRun(run []P) {
	var fetched []W
	lo, hi, sorted := ^W(0), W(0), true
	for chunk := range slices.Chunk(run, stage.ChunkWords) {
		fetched = r.fetch(chunk)
		sorted = sorted && hi <= fetched[0] && r.rows.isSorted(fetched, order.Code[W]{})
		chunkLo, chunkHi := r.rows.stages.Bounds(fetched, order.Code[W]{})
		lo, hi = min(lo, chunkLo), max(hi, chunkHi)
	}
	if sorted {
		return
	}

	layout := r.layout(lo, hi)
	for chunk := range slices.Chunk(run, stage.ChunkWords) {
		if len(run) > stage.ChunkWords {
			fetched = r.fetch(chunk)
		}
		for i, word := range fetched {
			chunk[i] = P((word-lo)>>layout.Drop)<<r.positionBits | chunk[i]&r.mask
		}
	}
	r.sort(run, layout)
}
