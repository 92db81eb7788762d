package columns

import (
	"encoding/binary"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A wideFormat reads keys of two words, which lie end to end in a slice of bytes.
type wideFormat uint8

const wideBytes = 16

const (
	asBytes   wideFormat = iota
	asUint128            // with the low half first
	asInt128
)

// OfBytes16 returns a column of keys of 16 bytes, which are read faster as two numbers.
func OfBytes16(data []byte) Column { return asBytes.column(data) }

// OfNumbers128 returns a column of 128-bit numbers, with the low half of each first.
func OfNumbers128(halves []uint64, isSigned bool) Column {
	if isSigned {
		return asInt128.column(raw.Bytes(halves))
	}
	return asUint128.column(raw.Bytes(halves))
}

func (f wideFormat) column(data []byte) (c Column) {
	c.SetWords(raw.Untype(data), f, 2)
	c.Rows /= wideBytes
	return c
}

func (f wideFormat) Kind() string {
	return [...]string{asBytes: Bytes16Kind, asUint128: "uint128", asInt128: "int128"}[f]
}

// Bytes16Kind is the kind of keys of 16 bytes, whose words are their big-endian halves.
const Bytes16Kind = "16-byte keys"

func (f wideFormat) Words(items raw.Untyped, part int, dst []uint64, rows []int) {
	w := f.keys(items)
	for i, row := range rows {
		high, low := w.get(row)
		dst[i] = [2]uint64{high, low}[part&1]
	}
}

// A wide is such keys.
type wide struct {
	bytes    []byte
	isNumber bool
	signBit  uint64 // of a number that has one
}

func (f wideFormat) keys(items raw.Untyped) wide {
	return wide{raw.Retype[byte](items), f != asBytes, raw.OneIf[uint64](f == asInt128) << 63}
}

func (w *wide) get(row int) (high, low uint64) {
	key := (*[wideBytes]byte)(w.bytes[wideBytes*row:])
	if w.isNumber {
		return binary.NativeEndian.Uint64(key[8:]) ^ w.signBit, binary.NativeEndian.Uint64(key[:])
	}
	return binary.BigEndian.Uint64(key[:]), binary.BigEndian.Uint64(key[8:])
}

func (w *wide) set(row int, high, low uint64) {
	key := (*[wideBytes]byte)(w.bytes[wideBytes*row:])
	if w.isNumber {
		binary.NativeEndian.PutUint64(key[:], low)
		binary.NativeEndian.PutUint64(key[8:], high^w.signBit)
	} else {
		binary.BigEndian.PutUint64(key[:], high)
		binary.BigEndian.PutUint64(key[8:], low)
	}
}

// TrySortingWide sorts the items at an address, if they are nothing but the wide keys of a
// column. Their low halves can then travel in place of the rows, and nothing is left to gather.
func TrySortingWide(p *engine.Plan, f *scratch.Frame, address uintptr, itemBytes int, by *Column) bool {
	format, isWide := by.words.(wideFormat)
	if !isWide || by.Valid.exist() || by.Rows < 2 || itemBytes != wideBytes || address != raw.Address(raw.Retype[byte](by.items)) {
		return false
	}
	format.keys(by.items).sort(p, f, allOnesIf(by.Descending != p.Descending))
	return true
}

func (w wide) sort(p *engine.Plan, f *scratch.Frame, flip uint64) {
	n := len(w.bytes) / wideBytes
	highs, lows := scratch.Numbers[uint64](f, n), scratch.Numbers[uint64](f, n)
	for i := range highs {
		high, low := w.get(i)
		highs[i], lows[i] = high^flip, low^flip
	}
	engine.SortPairs(p, highs, lows, p.Threads)
	stages := engine.WordStages(p, n)
	for tie := nextTie(stages, highs, 0); tie.size() > 0; tie = nextTie(stages, highs, tie.to) {
		p.SortWords(lows[tie.from:tie.to])
	}
	for i, high := range highs {
		w.set(i, high^flip, lows[i]^flip)
	}
}
