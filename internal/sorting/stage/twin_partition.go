package stage

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

func partition[W order.Word](keys []W, pivot W, state *PartitionState) int {
	return partitionCoded(keys, pivot, 0, 0, 0, state)
}

func partitionInto[W order.Word](dst, src []W, pivot W) int {
	return placeBothSides(dst[:len(src)], src, pivot, order.Code[W]{})
}

// partitionCoded visits the keys in the same order as the assembly does, and
// so leaves the same arrangement.
func partitionCoded[W order.Word](keys []W, pivot, negative, flip, offset W, state *PartitionState) int {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	size := raw.Size[W]()
	n, group := len(keys), GroupBytes/size
	held := raw.Slice[W](state[StateHeld:])
	if n < 2*group {
		return placeBothSides(keys, held[:copy(held, keys)], pivot, code)
	}

	load := func(field int) int { return int(state[field]) / size }
	readLeft, readRight := load(StateReadLeft), load(StateReadRight)
	writeLeft, gap := load(StateWriteLeft), load(StateGap)
	if gap == 0 {
		readLeft, readRight, writeLeft, gap = group+n%group, n-group, 0, n
		copy(held[copy(held, keys[readRight:]):], keys)
	}

	var buffer [GroupBytes / 8]uint64
	current := raw.Slice[W](buffer[:])
	for groups := state[StateGroups]; readLeft < readRight; groups-- {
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
		writeLeft += placeBothSides(keys[writeLeft:writeLeft+gap], current, pivot, code)
		gap -= group
	}
	state[StateGap] = 0
	return writeLeft + placeBothSides(keys[writeLeft:writeLeft+gap], held[:gap], pivot, code)
}

// placeBothSides writes the lesser keys of src to the front of gap and the rest to its
// back, and returns the number of the lesser.
func placeBothSides[W order.Word](gap, src []W, pivot W, code order.Code[W]) (left int) {
	last := len(gap) - 1
	if code.IsIdentity() {
		for i, key := range src {
			gap[left], gap[last-i+left] = key, key
			left += raw.OneIf[int](key < pivot)
		}
		return left
	}
	for i, key := range src {
		gap[left], gap[last-i+left] = key, key
		left += raw.OneIf[int](code.Encode(key) < pivot)
	}
	return left
}
