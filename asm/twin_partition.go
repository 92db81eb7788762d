package asm

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

func partition[W order.Word](keys []W, pivot W, state *leaf.PartitionState) int {
	return partitionCoded(keys, pivot, 0, 0, 0, state)
}

// partitionCoded visits the keys in the same order as the assembly does, and
// so leaves the same arrangement.
func partitionCoded[W order.Word](keys []W, pivot, negative, flip, offset W, state *leaf.PartitionState) int {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	size := raw.Size[W]()
	n, group := len(keys), leaf.GroupBytes/size
	held := raw.Slice[W](state[leaf.StateHeld:])
	if n < 2*group {
		return spill(keys, held[:copy(held, keys)], pivot, code)
	}

	load := func(field int) int { return int(state[field]) / size }
	readLeft, readRight := load(leaf.StateReadLeft), load(leaf.StateReadRight)
	writeLeft, gap := load(leaf.StateWriteLeft), load(leaf.StateGap)
	if gap == 0 {
		readLeft, readRight, writeLeft, gap = group+n%group, n-group, 0, n
		copy(held[copy(held, keys[readRight:]):], keys)
	}

	var buffer [leaf.GroupBytes / 8]uint64
	current := raw.Slice[W](buffer[:])
	for groups := state[leaf.StateGroups]; readLeft < readRight; groups-- {
		if groups == 0 {
			for field, words := range [...]int{readLeft, readRight, writeLeft, gap} {
				state[field] = uint64(words * size)
			}
			return -1
		}
		if readLeft-writeLeft <= group {
			readLeft += copy(current, keys[readLeft:])
		} else {
			readRight -= copy(current, keys[readRight-group:])
		}
		writeLeft += spill(keys[writeLeft:writeLeft+gap], current, pivot, code)
		gap -= group
	}
	state[leaf.StateGap] = 0
	return writeLeft + spill(keys[writeLeft:writeLeft+gap], held[:gap], pivot, code)
}

// spill writes the lesser keys of src to the front of gap and the rest to its
// back, and returns the number of the lesser.
func spill[W order.Word](gap, src []W, pivot W, code order.Code[W]) (left int) {
	last := len(gap) - 1
	if code.IsIdentity() {
		for i, key := range src {
			gap[left], gap[last-i+left] = key, key
			left += count(key < pivot)
		}
		return left
	}
	for i, key := range src {
		gap[left], gap[last-i+left] = key, key
		left += count(code.Encode(key) < pivot)
	}
	return left
}
