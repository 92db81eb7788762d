package rows

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// A refiner puts packed words into the order of their keys. It sorts them by the bits
// that they hold, and then each run that ties by the next bits, until none is left.
type refiner[W order.Word, P packed] struct {
	rows *sorter[W]
	*packing[W, P]
	sorter *words.Sorter[P] // once there are more words than a network takes

	keys         []W // by position
	positionBits int
	mask         P // of the position
}

func newRefiner[W order.Word, P packed](s *sorter[W], with *packing[W, P], keys []W) refiner[W, P] {
	bits := positionBits(len(keys))
	return refiner[W, P]{rows: s, packing: with, keys: keys, positionBits: bits, mask: 1<<bits - 1}
}

func (r *refiner[W, P]) release() {
	if r.sorter != nil {
		r.sorter.Release()
	}
}

// layout keeps as many bits of the words from lo to hi as fit above a position.
func (r *refiner[W, P]) layout(lo, hi W) stage.Packing[W] {
	room := 8*raw.Size[P]() - r.positionBits
	return stage.Packing[W]{Lo: lo, Drop: max(bits.Len64(uint64(hi-lo))-room, 0), PositionBits: r.positionBits}
}

// sort sorts words that were packed by a layout.
func (r *refiner[W, P]) sort(packedWords []P, layout stage.Packing[W]) {
	if r.sorter == nil && len(packedWords) > r.NetworkKeys() {
		r.sorter = r.NewSorter(len(r.keys), words.Limits{Threads: r.rows.threads, MaxScratch: math.MaxInt})
	}
	if r.sorter != nil {
		r.sorter.SortDistinct(packedWords)
	} else {
		r.Stages.SortSmall(packedWords, packedWords)
	}
	if layout.Drop == 0 {
		return
	}
	if first := r.Stages.FindTie(packedWords, ^r.mask); first < len(packedWords) {
		r.breakTies(packedWords[first-1:])
	}
}

// ties yields each run of two or more words that agree under mask.
func ties[W order.Word](stages *stage.Table[W], words []W, mask W) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; ; {
			to := from + stages.FindTie(words[from:], mask)
			if to == len(words) {
				return
			}
			from = to - 1
			for to < len(words) && (words[to]^words[from])&mask == 0 {
				to++
			}
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

const (
	// shortRun is the most words that insertion sorts faster than packing them again.
	shortRun = 8
	// batchWords are enough fetches to keep the memory system busy.
	batchWords = 64
)

// breakTies sorts each run of words whose leading bits tie. Short runs wait for a
// batch, since their keys may be far apart in memory and are best fetched together.
func (r *refiner[W, P]) breakTies(words []P) {
	var buffer [batchWords]int
	batch := buffer[:0]
	for from, to := range ties(r.Stages, words, ^r.mask) {
		if to-from > shortRun {
			r.sortRun(words[from:to])
			continue
		}
		if len(batch)+to-from > batchWords {
			r.sortBatch(words, batch)
			batch = batch[:0]
		}
		for i := from; i < to; i++ {
			batch = append(batch, i)
		}
	}
	r.sortBatch(words, batch)
}

// sortBatch sorts the words at some places by insertion. They are whole runs, in order,
// so none leaves its own.
func (r *refiner[W, P]) sortBatch(words []P, places []int) {
	keys := r.rows.chunk[:len(places)]
	for i, place := range places {
		keys[i] = r.keys[words[place]&r.mask]
	}
	keys = r.rows.wordsOf(keys)
	for i := 1; i < len(keys); i++ {
		key, word, j := keys[i], words[places[i]], i
		for ; j > 0 && key < keys[j-1]; j-- {
			keys[j], words[places[j]] = keys[j-1], words[places[j-1]]
		}
		keys[j], words[places[j]] = key, word
	}
}

// fetch returns the words of the keys of up to stage.ChunkWords packed words.
func (r *refiner[W, P]) fetch(words []P) []W {
	keys := r.rows.chunk[:len(words)]
	gather(keys, r.keys, words, r.mask)
	return r.rows.wordsOf(keys)
}

// sortRun sorts words whose positions ascend, by packing them again over the range of
// their own keys.
func (r *refiner[W, P]) sortRun(run []P) {
	var fetched []W
	lo, hi, sorted := ^W(0), W(0), true
	for chunk := range slices.Chunk(run, stage.ChunkWords) {
		fetched = r.fetch(chunk)
		sorted = sorted && hi <= fetched[0] && r.rows.isSorted(fetched, order.Code[W]{})
		chunkLo, chunkHi := r.rows.stages.Bounds(fetched)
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
