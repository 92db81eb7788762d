package columns

import (
	"encoding/binary"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A wide holds keys of two words, end to end.
type wide struct {
	bytes    []byte
	isNumber bool   // with the low half first; otherwise they compare as bytes
	signBit  uint64 // of a number that has one
}

const wideBytes = 16

// OfBytes16 returns a column of keys of 16 bytes, which are read faster as two numbers.
func OfBytes16(data []byte) Column { return (&wide{bytes: data}).column("16-byte keys") }

// OfNumbers128 returns a column of 128-bit numbers, with the low half of each first.
func OfNumbers128(halves []uint64, signBit uint64) Column {
	kind := "uint128"
	if signBit != 0 {
		kind = "int128"
	}
	return (&wide{bytes: raw.Bytes(halves), isNumber: true, signBit: signBit}).column(kind)
}

func (w *wide) column(kind string) Column {
	c := OfWords(kind, len(w.bytes)/wideBytes, func(dst []uint64, rows []int) {
		w := *w
		for i, row := range rows {
			dst[i], _ = w.get(row)
		}
	}, func(dst []uint64, rows []int) {
		w := *w
		for i, row := range rows {
			_, dst[i] = w.get(row)
		}
	})
	c.wide = w
	return c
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

// TrySortingWide sorts items if they are nothing but the wide keys of a column. Their low
// halves can then travel in place of the rows, and nothing is left to gather.
func TrySortingWide[E any](p *engine.Plan, f *scratch.Frame, items []E, by *Column) bool {
	if by.wide == nil || by.Valid != nil || len(items) < 2 ||
		raw.Size[E]() != wideBytes || raw.Address(items) != raw.Address(by.wide.bytes) {
		return false
	}
	by.wide.sort(p, f, allOnesIf(by.Descending != p.Descending))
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
