package tally

import (
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

func TestCollisionsAreCountedOrRefused(t *testing.T) {
	const limit = 40
	newTable := func(first uint64) Table[uint64] {
		table, _ := New(new(scratch.Frame), limit, first)
		return table
	}
	// These all hash to the last slot, and so wrap round.
	var colliding []uint64
	for key, table := uint64(0), newTable(0); len(colliding) <= maxProbes; key++ {
		if hash(key, table.shift()) == table.Slots()-1 {
			colliding = append(colliding, key)
		}
	}
	table := newTable(colliding[0])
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
