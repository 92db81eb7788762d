// Package rows sorts keys stably, and moves payloads with them or writes their order.
//
// It packs the leading bits of each key with its position into one word, has package
// words sort those, and refines the runs that tie. The position makes that stable,
// and tells where to fetch a row from. The fetch must hit the cache, so a long input
// is first split into pieces by a stable radix pass.
package rows

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// A Method is a recipe, resolved into the stages for one key size. It never changes.
type Method[W order.Word] struct {
	recipe.Recipe
	stages     *stage.Table[W]
	rankedKeys int // the most that are ranked to break their ties
	short      packing[W, uint32]
	long       packing[W, uint64]
	sorters    *scratch.Pool[sorter[W]]
}

// NewMethod returns the method of a recipe, given its stages for the keys, and the
// methods that sort packed words.
func NewMethod[W order.Word](r recipe.Recipe, stages *stage.Table[W], short *words.Method[uint32], long *words.Method[uint64]) *Method[W] {
	return &Method[W]{
		Recipe: r, stages: stages, rankedKeys: r.Get(recipe.RankMaxKeys),
		short: packing[W, uint32]{short, stages.Pack32}, long: packing[W, uint64]{long, stages.Pack64},
		sorters: scratch.Global[scratch.Pool[sorter[W]]](),
	}
}

// Sort sorts at least two keys into the order of code, and moves the payloads with them.
func (m *Method[W]) Sort(keys []W, code order.Code[W], payloads *Payloads, threads int) {
	if m.isSorted(keys, code) {
		return
	}
	s := m.newSorter(keys, code, threads)
	s.table.hold(m, keys, payloads)
	s.sortAll()
	s.release()
}

// Order writes the positions of at least two keys, in the order that Sort would put them.
func (m *Method[W]) Order(positions []int, keys []W, code order.Code[W], threads int) {
	if m.isSorted(keys, code) {
		positionColumn(positions).number()
		return
	}
	s := m.newSorter(keys, code, threads)
	s.table.holdPositions(positions)
	s.sortAll()
	s.release()
}
