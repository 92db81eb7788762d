package sortkernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/rows"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// SortWithIdx sorts keys stably, and moves each idx[i] with keys[i]. It panics
// if their lengths differ, or if they overlap.
func SortWithIdx[K Key, I any](keys []K, idx []I) {
	if !engine.TrySortingByRank(nil, keys, idx) {
		sortWithAnyIdx(engine.Default(), keys, idx)
	}
}

// SortWithIdx2 is [SortWithIdx] with two payloads.
func SortWithIdx2[K Key, I, J any](keys []K, idx []I, idx2 []J) {
	sortWithIdx2(engine.Default(), keys, idx, idx2)
}

// SortBy sorts items stably by their keys. It calls key once for each item, in
// order, before it moves any.
func SortBy[E any, K Key](items []E, key func(E) K) { sortBy(engine.Default(), items, key) }

// Argsort returns the positions of keys in the order that a stable sort would
// put them. It leaves keys alone.
func Argsort[K Key](keys []K) []int {
	positions := scratch.Make[int](len(keys))
	ArgsortInto(positions, keys)
	return positions
}

// ArgsortInto is [Argsort] into the caller's slice. It panics if the lengths
// differ, or if the slices overlap.
func ArgsortInto[K Key](positions []int, keys []K) { argsortInto(engine.Default(), positions, keys) }

// A SortWithIdxFunc is [SortWithIdx] with options.
type SortWithIdxFunc[K Key, I any] func(keys []K, idx []I)

// A SortWithIdx2Func is [SortWithIdx2] with options.
type SortWithIdx2Func[K Key, I, J any] func(keys []K, idx []I, idx2 []J)

// A SortByFunc is [SortBy] with options.
type SortByFunc[E any, K Key] func(items []E, key func(E) K)

// An ArgsortFunc is [ArgsortInto] with options.
type ArgsortFunc[K Key] func(positions []int, keys []K)

// GetSortWithIdxFunction returns a function that sorts as [SortWithIdx] does,
// but with the given options.
func GetSortWithIdxFunction[K Key, I any](opts ...Option) SortWithIdxFunc[K, I] {
	p := engine.PlanOf(opts)
	return func(keys []K, idx []I) { sortWithIdx(p, keys, idx) }
}

// GetSortWithIdx2Function returns a function that sorts as [SortWithIdx2] does,
// but with the given options.
func GetSortWithIdx2Function[K Key, I, J any](opts ...Option) SortWithIdx2Func[K, I, J] {
	p := engine.PlanOf(opts)
	return func(keys []K, idx []I, idx2 []J) { sortWithIdx2(p, keys, idx, idx2) }
}

// GetSortByFunction returns a function that sorts as [SortBy] does, but with the
// given options.
func GetSortByFunction[E any, K Key](opts ...Option) SortByFunc[E, K] {
	p := engine.PlanOf(opts)
	return func(items []E, key func(E) K) { sortBy(p, items, key) }
}

// GetArgsortFunction returns a function that works as [ArgsortInto] does, but
// with the given options.
func GetArgsortFunction[K Key](opts ...Option) ArgsortFunc[K] {
	p := engine.PlanOf(opts)
	return func(positions []int, keys []K) { argsortInto(p, positions, keys) }
}

func checkPayload[K Key, I any](name string, keys []K, payload []I) {
	if len(payload) != len(keys) {
		panic(fmt.Sprintf("sortkernels: %d keys, but %s has length %d", len(keys), name, len(payload)))
	}
	if raw.Overlap(keys, payload) {
		panic("sortkernels: " + name + " overlaps keys")
	}
}

func sortWithIdx[K Key, I any](p *engine.Plan, keys []K, idx []I) {
	if !engine.TrySortingByRank(p, keys, idx) {
		sortWithAnyIdx(p, keys, idx)
	}
}

func sortWithAnyIdx[K Key, I any](p *engine.Plan, keys []K, idx []I) {
	checkPayload("idx", keys, idx)
	if ranks := new(stage.Ranks); engine.TryRanking(p, ranks, keys) {
		stage.Place(keys, ranks)
		stage.Place(idx, ranks)
		return
	}
	var payloads rows.Payloads
	rows.Add(&payloads, idx)
	p.SortRows(engine.KeysOf(keys), payloads)
}

func sortWithIdx2[K Key, I, J any](p *engine.Plan, keys []K, idx []I, idx2 []J) {
	checkPayload("idx", keys, idx)
	checkPayload("idx2", keys, idx2)
	if raw.Overlap(idx, idx2) {
		panic("sortkernels: idx2 overlaps idx")
	}
	if ranks := new(stage.Ranks); engine.TryRanking(p, ranks, keys) {
		stage.Place(keys, ranks)
		stage.Place(idx, ranks)
		stage.Place(idx2, ranks)
		return
	}
	var payloads rows.Payloads
	rows.Add(&payloads, idx)
	rows.Add(&payloads, idx2)
	p.SortRows(engine.KeysOf(keys), payloads)
}

func sortBy[E any, K Key](p *engine.Plan, items []E, key func(E) K) {
	f := scratch.OpenFrame()
	defer f.Close()
	keys := scratch.Borrow[K](f, len(items))
	for i, item := range items {
		keys[i] = key(item)
	}
	sortWithIdx(p, keys, items)
}

func argsortInto[K Key](p *engine.Plan, positions []int, keys []K) {
	checkPayload("positions", keys, positions)
	if ranks := new(stage.Ranks); engine.TryRanking(p, ranks, keys) {
		for i, rank := range ranks[:len(keys)] {
			positions[rank] = i
		}
		return
	}
	p.Order(positions, engine.KeysOf(keys))
}
