// Package engine is the way into the sorts, for sortkernels and for the packages that
// need more than it exports. A [Plan] resolves options, the environment and a profile
// into a method for each kind and size of input.
//
// Its entry points are not generic. Go compiles generic code anew in each package that
// calls it, which for all of the sorts would take seconds.
package engine

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/rows"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// Keys are a slice of numbers of any type.
type Keys struct {
	bytes []byte
	width uint8 // the logarithm of a key's size in bytes
	kind  order.Kind
}

// widthOf returns the logarithm of a key's size. Unlike package bits, it costs no call in generic code.
func widthOf[N int](size N) uint8 { return uint8(size/2 - size/8) }

// KeysOf returns a view of keys, which must not be strings.
func KeysOf[K cmp.Ordered](keys []K) Keys {
	return Keys{raw.BytesOfNumbers(keys), widthOf(raw.Size[K]()), order.KindOf[K]()}
}

// KeysOfKind returns a view of the bits of keys of some kind.
func KeysOfKind[W order.Word](bits []W, kind order.Kind) Keys {
	return Keys{raw.BytesOfNumbers(bits), widthOf(raw.Size[W]()), kind}
}

// Slice returns keys[from:to].
func (keys Keys) Slice(from, to int) Keys {
	keys.bytes = keys.bytes[from<<keys.width : to<<keys.width]
	return keys
}

// SortRows sorts at least two keys stably, and moves the payloads with them.
func (p *Plan) SortRows(keys Keys, payloads rows.Payloads) {
	p.widths[keys.width].sortRows(&p.Options, keys, payloads)
}

// Order writes the positions of at least two keys, in stable order.
func (p *Plan) Order(positions []int, keys Keys) {
	p.widths[keys.width].order(&p.Options, positions, keys)
}

// Select puts the right key at position k, those that sort before it in front and the
// others behind.
func (p *Plan) Select(keys Keys, k int) { p.widths[keys.width].selectKey(&p.Options, keys, k) }

// Merge merges a and b, which are sorted, into dst.
func (p *Plan) Merge(dst, a, b Keys) { p.widths[dst.width].merge(&p.Options, dst, a, b) }

// Partition moves the keys that sort before a pivot to the front, and returns their
// number. The pivot is a word, as order.WordOf gives it.
func (p *Plan) Partition(keys Keys, pivot uint64) int {
	return p.widths[keys.width].partition(&p.Options, keys, pivot)
}

// The rest take the ascending order, whatever the options.

// Bounds returns the words of the least and the greatest of one or more integers.
func (p *Plan) Bounds(keys Keys) (lo, hi uint64) { return p.widths[keys.width].bounds(keys) }

// Histogram sets counts[i] to the number of integers whose word is lo+i. Every key must have
// a count, and there must be fewer than 2^32.
func (p *Plan) Histogram(counts []uint32, keys Keys, lo uint64) {
	p.widths[keys.width].histogram(counts, keys, lo)
}

// Expand is the inverse of Histogram: it writes the sorted keys. The counts must sum to their number.
func (p *Plan) Expand(keys Keys, counts []uint32, lo uint64) {
	p.widths[keys.width].expand(keys, counts, lo)
}

// MarkUpTo sets bit i of marks if keys[i] comes no later than a bound, in the order of
// stable sorts or its reverse. It may mark a few others. The bound is a word of that order,
// and the spare is no shorter than marks.
func (p *Plan) MarkUpTo(marks, spare []uint64, keys Keys, bound uint64, reverse bool) {
	p.widths[keys.width].markUpTo(marks, spare, keys, bound, reverse)
}

// SortWords sorts words.
func (p *Plan) SortWords(words []uint64) {
	methodsOf[uint64](p).alone.at(len(words)).Sort(words, order.Code[uint64]{}, p.Limits)
}

// SortPairs sorts at least two words stably, and moves a payload with them.
func SortPairs[T int | uint64](p *Plan, words []uint64, payload []T, threads int) {
	p.sortPairs(words, raw.Slice[byte](payload), threads)
}

//go:noinline
func (p *Plan) sortPairs(words []uint64, payload []byte, threads int) {
	m := methodsOf[uint64](p)
	if len(words) <= m.rankedKeys {
		m.sortByRank(words, payload)(words, payload, 0, 0, 0, 0, 0, 0)
		return
	}
	var payloads rows.Payloads
	payloads.AddWords(payload, len(payload)/len(words))
	m.carrying.at(len(words)).Sort(words, order.Code[uint64]{}, &payloads, threads)
}

// WordStages returns the stages for n words.
func WordStages(p *Plan, n int) *stage.Table[uint64] { return methodsOf[uint64](p).alone.at(n).Stages }

// ParallelMinKeys returns how many of n pairs repay a thread.
func (p *Plan) ParallelMinKeys(n int) int {
	return methodsOf[uint64](p).carrying.at(n).Get(recipe.ParallelMinKeys)
}
