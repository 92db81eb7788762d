package rows

import (
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

const (
	// maxMove is the furthest that insertion moves a word. A run that needs more is
	// sorted faster by packing it again.
	maxMove = 8
	// minWindow words are enough fetches to keep the memory system busy.
	minWindow = 16
	// maxWindow words fit one network.
	maxWindow  = 1 << windowBits
	windowBits = 7
)

// breakTies sorts each run of words whose leading bits tie. It fetches the keys of a
// window of words from each tie on, which grows for as long as the ties are dense. Most
// ties are between equal keys, and those are in order already.
func (r *refiner[W, P]) breakTies(words []P, layout stage.Packing[W]) {
	for size := minWindow; len(words) > 1; {
		tie := r.Stages.FindTie(words, ^r.mask)
		if tie == len(words) {
			return
		}
		if isDense := tie <= minWindow/4; isDense {
			size = min(2*size, maxWindow)
		} else {
			size = minWindow
		}
		words = words[tie-1:]

		// A window holds whole runs, and at least one.
		end := len(words)
		if size < end {
			end = r.runStart(words, size)
		}
		if end > 0 {
			end = r.sortWindow(words[:end], layout)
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

// sortWindow sorts whole runs, perhaps only up to one that is best sorted by itself. It
// returns where it stopped.
func (r *refiner[W, P]) sortWindow(words []P, layout stage.Packing[W]) int {
	keys := r.fetch(words)
	sorted := r.rows.stages.SortedPrefix(keys, order.Code[W]{})
	if sorted == len(keys) {
		return sorted
	}
	// A descent costs insertion about what ten words cost a network.
	const wordsPerDescent = 10
	if countDescents(keys[sorted:]) > len(keys)/wordsPerDescent && layout.Drop <= 64-2*windowBits {
		r.sortTogether(words, keys, layout)
		return len(words)
	}
	return r.insert(words, keys, sorted)
}

func countDescents[W order.Word](keys []W) (descents int) {
	for i := 1; i < len(keys); i++ {
		if keys[i] < keys[i-1] {
			descents++
		}
	}
	return descents
}

// sortTogether sorts all the runs of a window at once. It gives each word another, of
// the number of its run, the bits of its key that were dropped, and its place.
func (r *refiner[W, P]) sortTogether(words []P, keys []W, layout stage.Packing[W]) {
	f := &r.rows.frame
	defer f.Rewind(f.Mark())
	repacked, buffer := scratch.Numbers[uint64](f, len(words)), scratch.Numbers[uint64](f, len(words))
	run, dropped := uint64(0), uint64(1)<<layout.Drop-1
	for i, key := range keys {
		if words[i]^words[max(i-1, 0)] > r.mask {
			run++
		}
		repacked[i] = run<<(64-windowBits) | (uint64(key-layout.Lo)&dropped)<<windowBits | uint64(i)
	}
	merge.Sort(r.rows.long.Stages, repacked, buffer)
	before := raw.Slice[P](buffer)
	copy(before, words)
	stage.GatherWords(r.Stages, words, before, repacked, maxWindow-1)
}

// insert sorts words by insertion, given their keys, of which the first few are sorted. It
// stops at a run that needs too long a move, and returns where that starts.
func (r *refiner[W, P]) insert(words []P, keys []W, sorted int) int {
	for i := sorted; i < len(keys); i++ {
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
