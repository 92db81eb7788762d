package rows

import (
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

const (
	// minWindow words are enough fetches to keep the memory system busy.
	minWindow = 16
	// maxWindow words wasted at the end of a crowd of ties cost little beside that crowd.
	maxWindow = 256
	// rankedTogether words take little longer to rank than two, and may hold several runs.
	rankedTogether = 12
)

// breakTies sorts each run of words whose leading bits tie. It fetches the keys of a
// window of words from each tie on, which grows for as long as the ties are dense.
func (r *refiner[W, P]) breakTies(words []P) {
	for size := minWindow; len(words) > 1; {
		tie := r.Stages.FindTie(words, ^r.mask)
		if tie == len(words) {
			return
		}
		if isDense := tie <= minWindow/2; isDense {
			size = min(2*size, maxWindow)
		} else {
			size = minWindow
		}
		words = words[tie-1:]
		words = words[r.sortWindow(words, min(size, len(words))):]
	}
}

// sortWindow sorts the runs that start among the first few words, perhaps only up to a long one,
// and returns where it stopped. Most ties are between equal keys, which are in order already, so it
// looks only where the keys descend.
func (r *refiner[W, P]) sortWindow(words []P, size int) (end int) {
	end = size
	if size < len(words) {
		if end, _ = stage.TiedRun(words, r.mask, size); end == 0 {
			return r.sortFirstRun(words)
		}
	}
	keys := r.fetch(words[:end])
	for sorted := 0; ; {
		descent := sorted + r.rows.stages.SortedPrefix(keys[sorted:], order.Code[W]{})
		if descent == end {
			return end
		}
		from, to := stage.TiedRun(words[:end], r.mask, descent)
		if to-from > r.rows.rankedKeys {
			return from + r.sortFirstRun(words[from:])
		}
		to = max(to, min(from+rankedTogether, end))
		stage.SortPairsByRank(r.rows.stages, keys[from:to], words[from:to])
		sorted = to - 1
	}
}

// sortFirstRun sorts the run that words start with, and returns its length.
func (r *refiner[W, P]) sortFirstRun(words []P) int {
	_, end := stage.TiedRun(words, r.mask, 0)
	r.sortRun(words[:end])
	return end
}
