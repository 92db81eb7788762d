package order

import (
	"math"
	"testing"
)

func TestBitsUpToHoldTheKeysUpToABound(t *testing.T) {
	var patterns []uint64
	for _, key := range []float64{0, math.SmallestNonzeroFloat64, 1, math.MaxFloat64, math.Inf(1)} {
		patterns = append(patterns, math.Float64bits(key), math.Float64bits(key)|1<<63)
	}
	numbers := len(patterns)
	patterns = append(patterns, 0x7ff0000000000001, 0x7fffffffffffffff, 0xfff0000000000001, 0xffffffffffffffff)

	for kind := range Kinds {
		ties := CodeOf[uint64](kind).Ties()
		for _, edge := range patterns {
			bound := ties.Tie(ties.Encode(edge))
			for _, reverse := range []bool{false, true} {
				first, second := ties.BitsUpTo(bound, reverse)
				for i, key := range patterns {
					word := ties.Tie(ties.Encode(key))
					want := word == bound || word < bound != reverse
					got := key-first.From <= first.To-first.From || key-second.From <= second.To-second.From
					mayBeExtra := kind == Float && (i >= numbers || bound == ties.Min && word == bound+1)
					if got != want && (want || !mayBeExtra) {
						t.Errorf("kind %d, up to %#x, reverse %v: holding %#x is %v", kind, edge, reverse, key, got)
					}
				}
			}
		}
	}
}
