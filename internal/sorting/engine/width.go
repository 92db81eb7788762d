package engine

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/rows"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// A width sorts the keys of one size.
type width interface {
	sortRows(o *Options, keys Keys, payloads rows.Payloads)
	order(o *Options, positions []int, keys Keys)
	selectKey(o *Options, keys Keys, k int)
	partition(o *Options, keys Keys, pivot uint64) int
	merge(o *Options, dst, a, b Keys)
	markUpTo(marks, spare []uint64, keys Keys, bound uint64, reverse bool)
	bounds(keys Keys) (lo, hi uint64)
	histogram(counts []uint32, keys Keys, lo uint64)
	expand(keys Keys, counts []uint32, lo uint64)

	distributes(o *Options, keys Keys) bool
	fitDigit(o *Options, digit *Digit, sample Keys, n int) bool
	distribute(o *Options, keys Keys, digit *Digit, edges []int)
	sortBuckets(o *Options, keys Keys, digit *Digit, first int, edges []int)
}

// methods are a width's rules, resolved.
type methods[W order.Word] struct {
	orders      [2][order.Kinds]order.Ties[W]   // ascending, then descending
	short       [shortKeys + 1]stage.Network[W] // by the number of keys; nil where a network is not the first resort
	ranking     *stage.Table[W]
	sortsByRank [2]stage.SortByRank[W] // for payloads of 32 and 64 bits
	rankedKeys  int                    // the most that are ranked
	alone       bySize[*words.Method[W]]
	carrying    bySize[*rows.Method[W]]
}

// methodsOf returns a plan's methods for one size of word. A Plan has no field or method of their
// type, since Go would then compile all the sorts anew in each package that mentions a Plan.
func methodsOf[W order.Word](p *Plan) *methods[W] {
	return p.widths[widthOf(raw.Size[W]())].(*methods[W])
}

// bySize has a method for the sorts from each of some sizes up, the first being 0.
type bySize[M any] []sized[M]

type sized[M any] struct {
	minKeys int
	method  M
}

func (list bySize[M]) at(n int) M {
	i := 1
	for i < len(list) && n >= list[i].minKeys {
		i++
	}
	return list[i-1].method
}

func (m *methods[W]) ascending(keys Keys) *order.Ties[W] { return &m.orders[0][keys.kind] }

func (m *methods[W]) ties(o *Options, kind order.Kind) *order.Ties[W] {
	return &m.orders[raw.OneIf[int](o.Descending)][kind]
}

func (m *methods[W]) code(o *Options, keys Keys) order.Code[W] { return m.ties(o, keys.kind).Code }

func (m *methods[W]) sortRows(o *Options, keys Keys, payloads rows.Payloads) {
	words, code := raw.Slice[W](keys.bytes), m.code(o, keys)
	raw.AnnounceWrite(words)
	m.carrying.at(len(words)).Sort(words, code, &payloads, o.Threads)
	payloads.Release()
}

func (m *methods[W]) order(o *Options, positions []int, keys Keys) {
	words, code := raw.Slice[W](keys.bytes), m.code(o, keys)
	raw.AnnounceRead(words)
	raw.AnnounceWrite(positions)
	m.carrying.at(len(words)).Order(positions, words, code, o.Threads)
}

func (m *methods[W]) selectKey(o *Options, keys Keys, k int) {
	words, code := raw.Slice[W](keys.bytes), m.code(o, keys)
	raw.AnnounceWrite(words)
	unsorted := m.alone.at(len(words)).Quickselect(words, k, code)
	m.alone.at(len(unsorted)).Sort(unsorted, code, o.Limits)
}

func (m *methods[W]) partition(o *Options, keys Keys, pivot uint64) int {
	words, code := raw.Slice[W](keys.bytes), m.code(o, keys)
	raw.AnnounceWrite(words)
	return m.alone.at(len(words)).Partition(words, code.Encode(m.ascending(keys).Decode(W(pivot))), code)
}

func (m *methods[W]) merge(o *Options, dst, a, b Keys) {
	words, code := raw.Slice[W](dst.bytes), m.code(o, dst)
	raw.AnnounceWrite(words)
	raw.AnnounceRead(a.bytes)
	raw.AnnounceRead(b.bytes)
	merge.Into(m.alone.at(len(words)).Stages, words, raw.Slice[W](a.bytes), raw.Slice[W](b.bytes), code)
}

func (m *methods[W]) bounds(keys Keys) (lo, hi uint64) {
	words, code := raw.Slice[W](keys.bytes), m.ascending(keys).Code
	raw.AnnounceRead(words)
	least, greatest := m.alone.at(len(words)).Stages.Bounds(words, code)
	return uint64(least), uint64(greatest)
}

func (m *methods[W]) histogram(counts []uint32, keys Keys, lo uint64) {
	words.Histogram(counts, raw.Slice[W](keys.bytes), m.ascending(keys).Flip, W(lo))
}

func (m *methods[W]) expand(keys Keys, counts []uint32, lo uint64) {
	words := raw.Slice[W](keys.bytes)
	raw.AnnounceWrite(words)
	m.alone.at(len(words)).Stages.Expand(words, counts, W(lo), m.ascending(keys).Code)
}

func (m *methods[W]) markUpTo(marks, spare []uint64, keys Keys, bound uint64, reverse bool) {
	words, ties := raw.Slice[W](keys.bytes), m.ascending(keys)
	raw.AnnounceRead(words)
	stages := m.alone.at(len(words)).Stages
	first, second := ties.BitsUpTo(W(bound), reverse)
	stages.Mark(marks, words, first.From, first.To-first.From)
	if second != first {
		stages.Mark(spare[:len(marks)], words, second.From, second.To-second.From)
		for i := range marks {
			marks[i] |= spare[i]
		}
	}
}
