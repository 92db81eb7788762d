package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The cases here are the stages that words of every size have.

// addNetworks takes sizes that fill a network, and some that leave the most of one empty.
func (l *caseList[W]) addNetworks() {
	const unrolledRows = 32
	lanes := l.plain.Lanes
	sizes := []int{8, 9, 16, 17, 32, unrolledRows * lanes, unrolledRows*lanes + 1, 2 * unrolledRows * lanes, 8 * unrolledRows * lanes}
	slices.Sort(sizes)
	for _, n := range slices.Compact(sizes) {
		l.addNetwork(fmt.Sprint("network of ", n), n, l.integers)
	}
	if raw.Size[W]() > 2 {
		l.addNetwork("network of 32 floats", 32, l.floats)
	}
}

func (l *caseList[W]) addNetwork(name string, n int, c order.Code[W]) {
	i, implementation := stage.NetworkIndex(n), ""
	if n <= l.plain.Lanes || l.plain.Networks[i] == nil {
		return // a narrower target serves it, or none does
	}
	if n <= 8 {
		implementation = "vectors"
	}
	// A network takes the same time whatever the keys.
	dst, src := make([]W, n), slices.Repeat(l.src, 1+n/caseWords)[:n]
	l.addAs(name, implementation, n, func(r *stage.Routines[W]) {
		r.Networks[i](dst, src, c.Negative, c.Flip, c.Offset)
	}).HasTwin = stage.Twins[W]().Networks[i] != nil
}

func unpausedState() *stage.PartitionState {
	return &stage.PartitionState{stage.StateGroups: math.MaxUint32}
}

func (l *caseList[W]) addPartitions() {
	// In place, the first three groups are copied aside. A longer input dilutes that.
	keys, state, pivot := slices.Repeat(l.src, 4), unpausedState(), l.median()
	l.addAs("partition", "", len(keys), func(r *stage.Routines[W]) { r.Partition(keys, pivot, state) })
	l.add("partition into a spare", func(r *stage.Routines[W]) { r.PartitionInto(l.dst[:caseWords], l.src, pivot) })
}

// addCoded adds the routines that take a code.
func (l *caseList[W]) addCoded(kind string, c order.Code[W]) {
	keys, state, pivot := slices.Repeat(l.src, 4), unpausedState(), l.median()
	l.addAs("partition of "+kind, "", len(keys), func(r *stage.Routines[W]) {
		r.PartitionCoded(keys, pivot, c.Negative, c.Flip, c.Offset, state)
	})
	inOrder := func(words []W) []W {
		keys := slices.Sorted(slices.Values(words))
		stage.Twins[W]().Decode(keys, keys, c.Negative, c.Flip, c.Offset)
		return keys
	}
	// Both runs go on in the greatest key, so that every routine merges about all of src.
	padded := func(words []W) []W {
		return inOrder(slices.Concat(words, slices.Repeat([]W{^W(0)}, stage.MergeVectors*l.plain.Lanes)))
	}
	a, b, all := padded(l.src[:caseWords/2]), padded(l.src[caseWords/2:]), inOrder(l.src)
	l.add("merge of "+kind, func(r *stage.Routines[W]) {
		n := caseWords/2 + stage.MergeVectors*r.Lanes - 1
		r.Merge(l.dst, a[:n], b[:n], c.Negative, c.Flip, c.Offset)
	})
	l.add("encode "+kind, func(r *stage.Routines[W]) { r.Encode(l.dst, l.src, c.Negative, c.Flip, c.Offset) })
	l.add("decode "+kind, func(r *stage.Routines[W]) { r.Decode(l.dst, l.src, c.Negative, c.Flip, c.Offset) })
	l.add("bounds of "+kind, func(r *stage.Routines[W]) { r.Bounds(l.src, c.Negative, c.Flip, c.Offset) })
	l.add("find a descent in "+kind, func(r *stage.Routines[W]) { r.FindDescent(all, c.Negative, c.Flip, c.Offset) })
}

// addHalves gives the code an offset, as a sort does to make the words fit.
func (l *caseList[W]) addHalves(kind string, c order.Code[W]) {
	c = c.Plus(1)
	halves, keys := make([]byte, caseWords*raw.Size[W]()/2), make([]W, caseWords)
	stage.Twins[W]().Widen(keys, halves, c.Negative, c.Flip, c.Offset)
	l.add("narrow "+kind, func(r *stage.Routines[W]) { r.Narrow(halves, keys, c.Negative, c.Flip, c.Offset) })
	l.add("widen "+kind, func(r *stage.Routines[W]) { r.Widen(keys, halves, c.Negative, c.Flip, c.Offset) })
}

func (l *caseList[W]) addScans() {
	words, others, middle := l.dst[:caseWords], l.other[:caseWords], l.median()
	l.add("count", func(r *stage.Routines[W]) { r.Count(l.src, middle) })
	l.add("fill", func(r *stage.Routines[W]) { r.Fill(words, middle) })
	const copies = 8 // of each value, near the fewest for which sorts count
	counts := slices.Repeat([]uint32{copies}, caseWords/copies)
	l.add("expand", func(r *stage.Routines[W]) { r.Expand(l.dst, counts, middle, 0, l.integers.Flip, 0) })
	l.add("remove", func(r *stage.Routines[W]) { r.Remove(words, l.src, middle) })
	l.add("compact", func(r *stage.Routines[W]) { r.Compact(words, l.other[:caseWords+1]) })
	l.add("swap reversed", func(r *stage.Routines[W]) { r.SwapReversed(words[:caseWords/2], others[:caseWords/2]) })
}
