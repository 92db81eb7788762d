package sortkernels

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/rows"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// SortWithIdx sorts keys stably, and moves each idx[i] with keys[i]. It panics
// if their lengths differ, or if they overlap.
func SortWithIdx[K cmp.Ordered, I any](keys []K, idx []I, opts ...Option) {
	if p := planOf(opts); raw.IsString[K]() || !engine.TrySortingByRank(p, keys, idx) {
		sortWithIdx(p, keys, idx)
	}
}

// SortWithIdx2 is [SortWithIdx] with two payloads.
func SortWithIdx2[K cmp.Ordered, I, J any](keys []K, idx []I, idx2 []J, opts ...Option) {
	checkPayload("idx", keys, idx)
	checkPayload("idx2", keys, idx2)
	if raw.Overlap(idx, idx2) {
		panic("sortkernels: idx2 overlaps idx")
	}
	p := planOf(opts)
	if ranks := new(stage.Ranks); tryRanking(p, ranks, keys) {
		stage.Place(keys, ranks)
		stage.Place(idx, ranks)
		stage.Place(idx2, ranks)
		return
	}
	var payloads rows.Payloads
	rows.Add(&payloads, idx)
	rows.Add(&payloads, idx2)
	sortRows(p, keys, payloads)
}

// SortBy sorts items stably by their keys. It calls key once for each item, in
// order, before it moves any.
func SortBy[E any, K cmp.Ordered](items []E, key func(E) K, opts ...Option) {
	var keys []K
	var f *scratch.Frame
	switch n := len(items); { // Go clears an array, which must not take as long as the sort
	case n <= fewItems:
		keys = raw.NoEscape(new([fewItems]K))[:n]
	case n <= stage.MaxRanked:
		keys = raw.NoEscape(new([stage.MaxRanked]K))[:n]
	default:
		f = scratch.OpenFrame()
		defer f.Close()
		keys = scratch.Borrow[K](f, n)
	}
	p := planOf(opts)
	if readKeys(keys, items, key) && (p == nil || !p.Descending) {
		return
	}
	if ranks := new(stage.Ranks); tryRanking(p, ranks, keys) {
		stage.PlaceByCycles(items, ranks)
		return
	}
	if f == nil { // the other sorts keep a pointer to their keys in a pool
		f = scratch.OpenFrame()
		defer f.Close()
		keys = append(scratch.Borrow[K](f, len(keys))[:0], keys...)
	}
	payloads := rows.Payloads{SpendsKeys: true}
	rows.Add(&payloads, items)
	sortRows(p, keys, payloads)
}

// fewItems is as many as most calls have.
const fewItems = 32

// readKeys reports whether the keys surely ascend. Floats must do so strictly, since a thread
// may take subnormal ones for zero.
func readKeys[E any, K cmp.Ordered](keys []K, items []E, key func(E) K) (ascend bool) {
	keys = keys[:len(items)]
	mayTie := raw.IsString[K]() || order.KindOf[K]() != order.Float
	for i := range items {
		if keys[i] = key(items[i]); i == 0 || mayTie && keys[i-1] <= keys[i] || keys[i-1] < keys[i] {
			continue
		}
		for i++; i < len(items); i++ {
			keys[i] = key(items[i])
		}
		return false
	}
	return true
}

// Argsort returns the positions of keys in the order that a stable sort would
// put them. It leaves keys alone.
func Argsort[K cmp.Ordered](keys []K, opts ...Option) []int {
	positions := scratch.Make[int](len(keys))
	ArgsortInto(positions, keys, opts...)
	return positions
}

// ArgsortInto is [Argsort] into the caller's slice. It panics if the lengths
// differ, or if the slices overlap.
func ArgsortInto[K cmp.Ordered](positions []int, keys []K, opts ...Option) {
	checkPayload("positions", keys, positions)
	switch p, ranks := engine.OrDefault(planOf(opts)), new(stage.Ranks); {
	case raw.IsString[K]():
		columns.OrderStrings(p, positions, raw.Strings(keys))
	case engine.TryRanking(p, ranks, keys):
		for i, rank := range ranks[:len(keys)] {
			positions[rank] = i
		}
	default:
		p.Order(positions, engine.KeysOf(keys))
	}
}

func checkPayload[K, I any](name string, keys []K, payload []I) {
	if len(payload) != len(keys) || raw.Overlap(keys, payload) {
		panic(payloadProblem(name, len(keys), len(payload)))
	}
}

func payloadProblem(name string, keys, payload int) string {
	if keys != payload {
		return fmt.Sprintf("sortkernels: %d keys, but %s has length %d", keys, name, payload)
	}
	return "sortkernels: " + name + " overlaps keys"
}

func sortWithIdx[K cmp.Ordered, I any](p *engine.Plan, keys []K, idx []I) {
	checkPayload("idx", keys, idx)
	if ranks := new(stage.Ranks); tryRanking(p, ranks, keys) {
		stage.Place(keys, ranks)
		stage.Place(idx, ranks)
		return
	}
	var payloads rows.Payloads
	rows.Add(&payloads, idx)
	sortRows(p, keys, payloads)
}

// The two functions below choose between numbers and strings.

func tryRanking[K cmp.Ordered](p *engine.Plan, ranks *stage.Ranks, keys []K) bool {
	if raw.IsString[K]() {
		return columns.TryRankingStrings(engine.OrDefault(p), ranks, raw.Strings(keys))
	}
	return engine.TryRanking(p, ranks, keys)
}

func sortRows[K cmp.Ordered](p *engine.Plan, keys []K, payloads rows.Payloads) {
	if p = engine.OrDefault(p); raw.IsString[K]() {
		columns.SortStringsWith(p, raw.Strings(keys), payloads)
	} else {
		p.SortRows(engine.KeysOf(keys), payloads)
	}
}
