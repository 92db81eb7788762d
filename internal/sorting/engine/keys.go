// Package engine is the way into the sorts, for sortkernels and for the packages that
// need more than it exports. A [Plan] resolves options, the environment and a profile
// into a method for each kind and size of input.
//
// Its entry points are not generic. Go compiles generic code anew in each package that
// calls it, which for all of the sorts would take seconds.
package engine

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/rows"
)

// Keys are a slice of numbers of any type.
type Keys struct {
	bytes []byte
	width uint8 // the logarithm of a key's size in bytes
	kind  order.Kind
}

// KeysOf returns a view of keys.
func KeysOf[K order.Key](keys []K) Keys {
	return Keys{raw.Slice[byte](keys), uint8(bits.TrailingZeros(uint(raw.Size[K]()))), order.KindOf[K]()}
}

// Sort sorts keys.
func (p *Plan) Sort(keys Keys) { p.widths[keys.width].sort(&p.Options, keys) }

// SortRows sorts at least two keys stably, and moves the payloads with them.
func (p *Plan) SortRows(keys Keys, payloads rows.Payloads) {
	p.widths[keys.width].sortRows(&p.Options, keys, payloads)
}

// Order writes the positions of at least two keys, in stable order.
func (p *Plan) Order(positions []int, keys Keys) {
	p.widths[keys.width].order(&p.Options, positions, keys)
}

// The rest take the ascending order, whatever the options. A word is a key as
// order.WordOf gives it.

// Select puts the right key at position k, the lesser before it and the greater after.
func (p *Plan) Select(keys Keys, k int) { p.widths[keys.width].selectKey(&p.Options, keys, k) }

// Partition moves the keys below a word to the front, and returns their number.
func (p *Plan) Partition(keys Keys, word uint64) int {
	return p.widths[keys.width].partition(keys, word)
}

// Merge merges a and b, which are sorted, into dst.
func (p *Plan) Merge(dst, a, b Keys) { p.widths[dst.width].merge(dst, a, b) }

// Bounds returns the words of the least and the greatest of one or more integers.
func (p *Plan) Bounds(keys Keys) (lo, hi uint64) { return p.widths[keys.width].bounds(keys) }
