package engine

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// MergeAll merges runs into dst, which is as long as they are together and overlaps none. They are
// in the order of a stable sort.
func MergeAll[K order.Key](p *Plan, dst []K, runs [][]K) {
	switch kind := order.KindOf[K](); raw.Size[K]() {
	case 8:
		mergeAll64(p, raw.Same[uint64](dst), raw.SameEach[uint64](runs), kind)
	case 4:
		mergeAll32(p, raw.Same[uint32](dst), raw.SameEach[uint32](runs), kind)
	case 2:
		mergeAll16(p, raw.Same[uint16](dst), raw.SameEach[uint16](runs), kind)
	default:
		mergeAll8(p, raw.Same[uint8](dst), raw.SameEach[uint8](runs), kind)
	}
}

// These four are never inlined, or each caller would compile the merges anew.

//go:noinline
func mergeAll64(p *Plan, dst []uint64, runs [][]uint64, kind order.Kind) {
	mergeAll(p, dst, runs, kind, Sort64)
}

//go:noinline
func mergeAll32(p *Plan, dst []uint32, runs [][]uint32, kind order.Kind) {
	mergeAll(p, dst, runs, kind, Sort32)
}

//go:noinline
func mergeAll16(p *Plan, dst []uint16, runs [][]uint16, kind order.Kind) {
	mergeAll(p, dst, runs, kind, sort16)
}

//go:noinline
func mergeAll8(p *Plan, dst []uint8, runs [][]uint8, kind order.Kind) {
	mergeAll(p, dst, runs, kind, sort8)
}

func mergeAll[W order.Word](p *Plan, dst []W, runs [][]W, kind order.Kind, sort sortFunc[W]) {
	raw.AnnounceWrite(dst)
	for _, run := range runs {
		raw.AnnounceRead(run)
	}
	m := methodsOf[W](p)
	merge.All(m.alone.at(len(dst)).Stages, dst, runs, m.ties(&p.Options, kind), p.MaxScratch, func(keys []W) { sort(p, keys, kind) })
}
