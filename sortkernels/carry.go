package sortkernels

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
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
	const fewItems = columns.InsertedRows // have their keys on the stack, which Go must clear
	p := planOf(opts)
	if len(items) > fewItems {
		f := scratch.OpenFrame()
		defer f.Close()
		keys := scratch.Borrow[K](f, len(items))
		for i := range keys {
			keys[i] = key(items[i])
		}
		sortWithIdx(p, keys, items)
		return
	}
	keys := raw.NoEscape(new([fewItems]K))[:len(items)]
	ascends := p == nil
	for i := range keys {
		keys[i] = key(items[i])
		ascends = ascends && (i == 0 || keys[i-1] < keys[i])
	}
	if !ascends {
		ranks := new(stage.Ranks)
		rankFew(p, ranks, keys)
		stage.Place(items, ranks)
	}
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

// The three functions below choose between numbers and strings.

func tryRanking[K cmp.Ordered](p *engine.Plan, ranks *stage.Ranks, keys []K) bool {
	if raw.IsString[K]() {
		return columns.TryRankingStrings(engine.OrDefault(p), ranks, raw.Strings(keys))
	}
	return engine.TryRanking(p, ranks, keys)
}

// rankFew is tryRanking for so few keys that it does not decline, and so keeps no pointer to them.
func rankFew[K cmp.Ordered](p *engine.Plan, ranks *stage.Ranks, keys []K) {
	if raw.IsString[K]() {
		columns.TryRankingStrings(engine.OrDefault(p), ranks, raw.Strings(keys))
	} else {
		engine.Rank(p, ranks, engine.KeysOf(keys))
	}
}

func sortRows[K cmp.Ordered](p *engine.Plan, keys []K, payloads rows.Payloads) {
	if p = engine.OrDefault(p); raw.IsString[K]() {
		columns.SortStringsWith(p, raw.Strings(keys), payloads)
	} else {
		p.SortRows(engine.KeysOf(keys), payloads)
	}
}
