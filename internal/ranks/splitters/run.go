// Package splitters finds where the sorted keys of all ranks divide, exactly, and at
// many places at once.
//
// Equal keys are in order of rank and then of position, so no two tie. Each round gathers
// a sample of the keys that may still lie at a cut, and sums how many keys each rank has
// before every one. Once few are left, they are all gathered.
package splitters

import (
	"encoding/binary"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A Key compares as the key or the row that it stands for.
type Key interface{ uint64 | string }

// A Run is one rank's keys, in ascending order.
type Run[K Key] struct {
	Len int
	At  func(i int) K
	// Weights[i] is the weight of the first i keys. If it is nil, each weighs 1.
	Weights []int64
	// KeepTies forbids a cut between equal keys.
	KeepTies bool

	*coding[K]
}

// A coding is what a sample needs to know of its keys.
type coding[K Key] struct {
	encode func(block []byte, key K) []byte
	decode func(keys []K, block []byte) []K
	column func(keys []K) columns.Column
}

// Words returns a run of n words.
func Words(n int, at func(i int) uint64) Run[uint64] {
	return Run[uint64]{Len: n, At: at, coding: &wordCoding}
}

// Texts returns a run of n strings.
func Texts(n int, at func(i int) string) Run[string] {
	return Run[string]{Len: n, At: at, coding: &textCoding}
}

var wordCoding = coding[uint64]{
	encode: binary.NativeEndian.AppendUint64,
	decode: func(keys []uint64, block []byte) []uint64 { return append(keys, raw.Slice[uint64](block)...) },
	column: columns.OfNumbers[uint64],
}

var textCoding = coding[string]{
	encode: func(block []byte, key string) []byte {
		return append(binary.AppendUvarint(block, uint64(len(key))), key...)
	},
	decode: func(keys []string, block []byte) []string {
		for len(block) > 0 {
			length, skip := binary.Uvarint(block)
			keys, block = append(keys, raw.String(block[skip:][:length])), block[skip:][length:]
		}
		return keys
	},
	column: columns.OfStrings[string],
}

// argsort writes the stable order of keys.
func (c *coding[K]) argsort(order []int, keys []K) {
	columns.Order(engine.Default(), order, nil, []columns.Column{c.column(keys)})
}

// AppendKeys appends the keys at some positions to a block, for [Run.ReadSample].
func (r *Run[K]) AppendKeys(block []byte, positions []int) []byte {
	for _, i := range positions {
		block = r.encode(block, r.At(i))
	}
	return block
}

// Skip returns the first position, from one on, whose key is greater than the given one
// or, unless ties are passed, equal to it. The time is logarithmic in the distance.
func (r *Run[K]) Skip(from int, key K, passTies bool) int {
	stops := func(i int) bool {
		own := r.At(i)
		return own > key || !passTies && own == key
	}
	step := 1
	for ; from+step <= r.Len && !stops(from+step-1); step *= 2 {
		from += step
	}
	return from + sort.Search(min(step-1, r.Len-from), func(i int) bool { return stops(from + i) })
}
