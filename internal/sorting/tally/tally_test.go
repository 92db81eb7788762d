package tally

import (
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

func TestCollisionsAreCountedOrRefused(t *testing.T) {
	const limit = 40
	table, _ := New(new(scratch.Frame), []uint64{0}, limit)
	// These all hash to the first key's slot.
	var colliding []uint64
	for key := uint64(0); len(colliding) <= maxProbes; key++ {
		if table.hash.slot(key) == table.home {
			colliding = append(colliding, key)
		}
	}
	if !table.Count(slices.Repeat(colliding[:maxProbes], 3)) {
		t.Fatal("keys within reach of their slot were refused")
	}
	for _, key := range colliding[:maxProbes] {
		if table.Copies(key) != 3 {
			t.Errorf("%d has %d copies, want 3", key, table.Copies(key))
		}
	}
	if table.Count(colliding) {
		t.Error("a key beyond reach of its slot was taken")
	}
}

func TestProbesWrapRound(t *testing.T) {
	table, _ := New(new(scratch.Frame), []uint64{0}, 40)
	var colliding []uint64
	for key := uint64(1); len(colliding) < 3; key++ {
		if table.hash.slot(key) == table.Slots()-1 {
			colliding = append(colliding, key)
		}
	}
	if !table.Count(colliding) || table.Slot(colliding[2]) >= maxProbes || table.Copies(colliding[2]) != 1 {
		t.Error("keys beyond the last slot were not counted in the first ones")
	}
}

// With no choice among factors, about twice as many keys as this allows are displaced.
func TestEvenlySpacedKeysSeldomCollide(t *testing.T) {
	const values, tables = 100, 200
	for _, stride := range []uint64{1, 86400, 1e7, 1e8, 1e9, 1 << 52} {
		keys := make([]uint64, 1<<14)
		for i := range keys {
			keys[i] = uint64(i) / 32 % values * stride
		}
		displaced := 0
		for seed := range uint64(tables) {
			hash, taken := chooseHasher(keys, make([]uint64, ampleSlots), seed), map[int]bool{}
			for i := range uint64(values) {
				taken[hash.slot(i*stride)] = true
			}
			displaced += values - len(taken)
		}
		if displaced > tables {
			t.Errorf("keys that are %d apart: %d of %d are displaced", stride, displaced, tables*values)
		}
	}
}
