package stage

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// callWords bounds one call into assembly to well under a millisecond. The
// methods below halve longer slices by recursion, not in a loop, because a
// goroutine notices a pending garbage collection on entering a Go function.
const callWords = 1 << 16

// ChunkWords is how many words to take through several stages at a time, so that
// the later ones find them in the first-level cache.
const ChunkWords = 1024

// A Table runs one implementation of each stage, on slices of any length.
type Table[W order.Word] struct {
	wide, twin *Routines[W]
	maxSmall   int
}

// NewTable returns a target's table, with the chosen implementations from the list.
func NewTable[W order.Word](list []Implementation[W], best *target.Target, chosen []string) *Table[W] {
	t := &Table[W]{twin: Twins[W](), wide: Assemble(list, best, chosen)}
	if t.wide.Lanes == 1 {
		t.twin = t.wide
	}
	for n := 1; NetworkIndex(n) < networkIndexes; n *= 2 {
		if t.Network(n) != nil {
			t.maxSmall = n
		}
	}
	return t
}

// Lanes returns the number of words in a vector.
func (t *Table[W]) Lanes() int { return t.wide.Lanes }

// fit returns routines that can take n words.
func (t *Table[W]) fit(n int) *Routines[W] {
	if n <= t.wide.Lanes {
		return t.twin
	}
	return t.wide
}

// whole rounds n down to whole steps.
func (t *Table[W]) whole(n int) int { return n &^ (t.wide.Step() - 1) }

// Partition moves the keys that encode to less than pivot to the front, and
// returns their number. The arrangement is the same for every Table.
func (t *Table[W]) Partition(keys []W, pivot W, code order.Code[W], state *PartitionState) int {
	state[StateGap], state[StateGroups] = 0, uint64(callWords*raw.Size[W]()/GroupBytes)
	if raw.Extent(keys) < 2*GroupBytes {
		return t.twin.PartitionCoded(keys, pivot, code.Negative, code.Flip, code.Offset, state)
	}
	for {
		var left int
		if code.IsIdentity() {
			left = t.wide.Partition(keys, pivot, state)
		} else {
			left = t.wide.PartitionCoded(keys, pivot, code.Negative, code.Flip, code.Offset, state)
		}
		if left >= 0 {
			return left
		}
		allowPreemption()
	}
}

// PartitionInto is Routines.PartitionInto, for no more words than fit in cache.
func (t *Table[W]) PartitionInto(dst, src []W, pivot W) int {
	if len(src) < 2*t.wide.Step() {
		return t.twin.PartitionInto(dst, src, pivot)
	}
	return t.wide.PartitionInto(dst[:len(src)], src, pivot)
}

// allowPreemption has a prologue, in which the runtime can stop the goroutine. A
// function that calls nothing would have none.
//
//go:noinline
func allowPreemption() { doNothing() }

//go:noinline
func doNothing() {}

// MergeRound returns how many keys Merge needs on both sides to go on.
func (t *Table[W]) MergeRound() int { return MergeVectors * t.wide.Lanes }

// Merge starts to merge a and b into dst, and returns how many keys it took
// from each. It takes some if both have at least MergeRound.
//
//go:noinline
func (t *Table[W]) Merge(dst, a, b []W, code order.Code[W]) (fromA, fromB int) {
	a, b = a[:min(len(a), callWords)], b[:min(len(b), callWords)]
	return t.wide.Merge(dst[:len(a)+len(b)], a, b, code.Negative, code.Flip, code.Offset)
}
