package sortkernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// SortSegments sorts each keys[offsets[i]:offsets[i+1]] by itself, as [Sort] would,
// and leaves the other keys alone. It panics if the offsets decrease, if one is
// negative or beyond len(keys), or if they overlap keys.
func SortSegments[K Key](keys []K, offsets []int, opts ...Option) {
	p := engine.OrDefault(planOf(opts))
	checkOffsets(p, offsets, len(keys), raw.Overlap(offsets, keys))
	p.SortSegments(engine.KeysOf(keys), offsets)
}

// SortSegmentsWithIdx is [SortSegments] for keys that carry a payload. It sorts each
// segment stably, as [SortWithIdx] would. It also panics if the lengths of keys and
// idx differ, or if idx overlaps keys or offsets.
func SortSegmentsWithIdx[K Key, I any](keys []K, idx []I, offsets []int, opts ...Option) {
	checkPayload("idx", keys, idx)
	p := engine.OrDefault(planOf(opts))
	checkOffsets(p, offsets, len(keys), raw.Overlap(offsets, keys) || raw.Overlap(offsets, idx))
	if p.Threads > 1 && len(offsets) > 2 {
		p.ShareSegments(engine.KeysOf(keys), offsets, func(p *engine.Plan, offsets []int) { sortEachWithIdx(p, keys, idx, offsets) })
	} else {
		sortEachWithIdx(p, keys, idx, offsets)
	}
}

func sortEachWithIdx[K Key, I any](p *engine.Plan, keys []K, idx []I, offsets []int) {
	for i := 1; i < len(offsets); i++ {
		if from, to := offsets[i-1], offsets[i]; to-from > 1 && !engine.TrySortingByRank(p, keys[from:to], idx[from:to]) {
			sortWithIdx(p, keys[from:to], idx[from:to])
		}
	}
}

func checkOffsets(p *engine.Plan, offsets []int, keys int, overlap bool) {
	if overlap {
		panic("sortkernels: offsets overlaps a slice that is to be sorted")
	}
	if len(offsets) == 0 {
		return
	}
	if i := p.SortedPrefix(offsets); i < len(offsets) {
		panic(fmt.Sprintf("sortkernels: offsets[%d] is %d, less than the %d before it", i, offsets[i], offsets[i-1]))
	}
	if first, last := offsets[0], offsets[len(offsets)-1]; first < 0 || last > keys {
		panic(fmt.Sprintf("sortkernels: offsets from %d to %d, but %d keys", first, last, keys))
	}
}
