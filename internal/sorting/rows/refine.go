package rows

import (
	"math"
	"math/bits"
	"slices"
	"sort"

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
		r.sorter.SortWords(packedWords)
	} else {
		r.Stages.SortSmall(packedWords, packedWords)
	}
	if layout.Drop > 0 {
		r.breakTies(packedWords)
	}
}

const (
	// maxMove is the furthest that insertion moves a word. A run that needs more is
	// sorted faster by packing it again.
	maxMove = 8
	// minWindow words are enough fetches to keep the memory system busy.
	minWindow = 16
)

// breakTies sorts each run of words whose leading bits tie. It fetches the keys of a
// window of words from each tie on, which grows for as long as the ties are dense. Most
// ties are between equal keys, and those are in order already.
func (r *refiner[W, P]) breakTies(words []P) {
	for size := minWindow; len(words) > 1; {
		tie := r.Stages.FindTie(words, ^r.mask)
		if tie == len(words) {
			return
		}
		if size = min(2*size, stage.ChunkWords); tie > minWindow/4 {
			size = minWindow
		}
		words = words[tie-1:]

		// A window holds whole runs, and at least one.
		end := len(words)
		if size < end {
			end = r.runStart(words, size)
		}
		if end > 0 {
			end = r.insert(words[:end])
		}
		if end == 0 {
			end = r.runEnd(words)
			r.sortRun(words[:end])
			size = minWindow
		}
		words = words[end:]
	}
}

// runStart returns where the run of words[i] starts.
func (r *refiner[W, P]) runStart(words []P, i int) int {
	leadingBits := words[i] &^ r.mask
	if i == 0 || words[i-1] < leadingBits {
		return i
	}
	return sort.Search(i, func(j int) bool { return words[j] >= leadingBits })
}

// runEnd returns the length of the first run.
func (r *refiner[W, P]) runEnd(words []P) int {
	greatest, end := words[0]|r.mask, minWindow
	for end < len(words) && words[end] <= greatest {
		end *= 2
	}
	return sort.Search(min(end, len(words)), func(i int) bool { return words[i] > greatest })
}

// insert sorts whole runs by insertion, up to the first that needs too long a move. It
// returns where that one starts.
func (r *refiner[W, P]) insert(words []P) int {
	keys := r.fetch(words)
	for i := r.rows.stages.SortedPrefix(keys, order.Code[W]{}); i < len(keys); i++ {
		key := keys[i]
		if keys[i-1] <= key {
			continue
		}
		if i > maxMove && key < keys[i-maxMove-1] {
			return r.runStart(words, i)
		}
		word, j := words[i], i
		for ; j > 0 && key < keys[j-1]; j-- {
			keys[j], words[j] = keys[j-1], words[j-1]
		}
		keys[j], words[j] = key, word
	}
	return len(words)
}

// fetch returns the words of the keys of up to stage.ChunkWords packed words.
func (r *refiner[W, P]) fetch(words []P) []W {
	keys := r.rows.chunk[:len(words)]
	gather(keys, r.keys, words, r.mask)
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
