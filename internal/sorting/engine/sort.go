package engine

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// So few keys go straight to a network. To look for order or for a narrow range first would cost
// as much as it could save.
const (
	shortKeys  = 128
	shortBytes = 512
)

// Sort sorts numbers by a plan.
func Sort[K order.Key](p *Plan, keys []K) { p.Sort(KeysOf(keys)) }

// Sort sorts keys.
func (p *Plan) Sort(keys Keys) {
	switch keys.width {
	case 3:
		Sort64(p, raw.Slice[uint64](keys.bytes), keys.kind)
	case 2:
		Sort32(p, raw.Slice[uint32](keys.bytes), keys.kind)
	case 1:
		sort16(p, raw.Slice[uint16](keys.bytes), keys.kind)
	default:
		sort8(p, keys.bytes, keys.kind)
	}
}

// These four are never inlined, or each caller would compile the sorts anew. They are written out,
// since Go would not inline a generic body either, and a call is a tenth of a short sort.

// Sort64 sorts keys of 64 bits by a plan, or by the default if that is nil.
//
//go:noinline
func Sort64(p *Plan, keys []uint64, kind order.Kind) {
	if p == nil {
		p = Default()
	}
	m := methodsOf[uint64](p)
	code := &m.ties(&p.Options, kind).Code
	raw.AnnounceWrite(keys)
	if n := len(keys); n <= shortKeys && m.short[n] != nil {
		m.short[n](keys, keys, code.Negative, code.Flip, code.Offset)
	} else {
		m.alone.at(n).Sort(keys, *code, p.Limits)
	}
}

// Sort32 is [Sort64] for 32 bits.
//
//go:noinline
func Sort32(p *Plan, keys []uint32, kind order.Kind) {
	if p == nil {
		p = Default()
	}
	m := methodsOf[uint32](p)
	code := &m.ties(&p.Options, kind).Code
	raw.AnnounceWrite(keys)
	if n := len(keys); n <= shortKeys && m.short[n] != nil {
		m.short[n](keys, keys, code.Negative, code.Flip, code.Offset)
	} else {
		m.alone.at(n).Sort(keys, *code, p.Limits)
	}
}

//go:noinline
func sort16(p *Plan, keys []uint16, kind order.Kind) {
	m := methodsOf[uint16](p)
	code := &m.ties(&p.Options, kind).Code
	raw.AnnounceWrite(keys)
	if n := len(keys); n <= shortKeys && m.short[n] != nil {
		m.short[n](keys, keys, code.Negative, code.Flip, code.Offset)
	} else {
		m.alone.at(n).Sort(keys, *code, p.Limits)
	}
}

//go:noinline
func sort8(p *Plan, keys []uint8, kind order.Kind) {
	n := len(keys)
	raw.AnnounceWrite(keys)
	words.SortBytes(methodsOf[uint8](p).alone.at(n), methodsOf[uint16](p).alone.at(n), keys, methodsOf[uint8](p).ties(&p.Options, kind).Code, p.Limits)
}
