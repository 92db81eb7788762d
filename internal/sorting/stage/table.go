package stage

import (
	"math/bits"
	"slices"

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
	networks   [16]Network[W] // by the bit length of len(src)-1
	maxSmall   int
}

// NewTable returns a target's table, with the chosen implementations from the list.
func NewTable[W order.Word](list []Implementation[W], best *target.Target, chosen []string) *Table[W] {
	twins := Twins[W]()
	t := &Table[W]{twin: twins, wide: twins}
	// The i-th takes up to 1<<i words. The first twin takes a single word too.
	networks := slices.Concat(twins.Networks[:1], twins.Networks)
	for _, level := range best.Chain() {
		if r := Assemble(list, level, chosen); r != nil {
			t.wide = r
			// Narrower networks go on serving what fills no more than a vector.
			networks = append(networks[:bits.Len(uint(r.Lanes))], r.Networks...)
		}
	}
	copy(t.networks[:], networks)
	t.maxSmall = 1 << (len(networks) - 1)
	return t
}

// fit returns routines that can take n words.
func (t *Table[W]) fit(n int) *Routines[W] {
	if n <= t.wide.Lanes {
		return t.twin
	}
	return t.wide
}

// whole rounds n down to whole steps.
func (t *Table[W]) whole(n int) int { return n &^ (t.wide.Step() - 1) }

// MaxSmall returns the most words that SortSmall takes.
func (t *Table[W]) MaxSmall() int { return t.maxSmall }

// SortSmall sorts src into dst, which is as long, and may be src itself.
func (t *Table[W]) SortSmall(dst, src []W) {
	if n := len(src); n > 0 {
		t.networks[bits.Len(uint(n-1))](dst[:n], src, 0)
	}
}

// SortSmallKeys sorts from one to MaxSmall keys into the order of code.
func (t *Table[W]) SortSmallKeys(keys []W, code order.Code[W]) {
	network := t.networks[bits.Len(uint(len(keys)-1))]
	if !code.IsFloat() {
		network(keys, keys, code.Flip)
		return
	}
	r := t.fit(len(keys))
	r.Encode(keys, keys, code.Negative, code.Flip, code.Offset)
	network(keys, keys, 0)
	r.Decode(keys, code.Negative, code.Flip, code.Offset)
}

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
