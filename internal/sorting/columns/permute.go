package columns

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// minMovesEach repay a goroutine.
const minMovesEach = 1 << 15

// MovesInPlace reports whether n items take an order faster in place than by way of a copy.
func MovesInPlace(n int, found presorted.Finding) bool {
	const cachedItems = 64 // take no longer than it does to borrow room for them
	return n <= cachedItems || found == presorted.Ordered
}

// Permute sets items[i] to the old items[order[i]], perhaps by way of a copy in f.
func Permute[E any](f *scratch.Frame, items []E, order []int, found presorted.Finding, threads int) {
	if MovesInPlace(len(items), found) {
		stage.PermuteInPlace(items, order)
	} else {
		Gather(f, items, order, threads)
	}
}

// Gather is [Permute] by way of a copy. It only reads the order.
func Gather[E any](f *scratch.Frame, items []E, order []int, threads int) {
	gatherTogether(items, copyOf(f, items), order, threads)
}

func copyOf[E any](f *scratch.Frame, items []E) []E {
	old := scratch.Borrow[E](f, len(items))
	raw.Move(old, items)
	return old
}

func gatherTogether[E any](items, old []E, order []int, threads int) {
	if threads := team.Size(threads, len(items), minMovesEach); threads > 1 {
		team.Run(threads, func(thread int) {
			from, to := team.Share(len(items), thread, threads)
			gather(items[from:to], old, order[from:to])
		})
		return
	}
	gather(items, old, order)
}

func gather[E any](dst, src []E, order []int) {
	dst = dst[:len(order)]
	for i, row := range order {
		dst[i] = src[row]
	}
}
