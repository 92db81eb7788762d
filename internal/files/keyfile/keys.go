package keyfile

import (
	"cmp"
	"math"

	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// Keys are a [runs.Batch] of numbers.
type Keys struct {
	Type      Type
	order     runs.Order
	data      []byte
	positions runs.Positions // if the order asks for them
}

// View returns the keys of a batch, whose type must be K, and their positions.
func View[K order.Key](k *Keys) ([]K, []int64) { return raw.Slice[K](k.data), k.positions }

// SetSorted gives a batch keys that are in order, and drops the repeats that it should.
func SetSorted[K order.Key](k *Keys, keys []K, positions []int64) {
	k.data, k.positions = raw.Bytes(keys), positions
	if k.order.Unique {
		dropRepeats[K](k)
	}
}

// keyWeight is for a key as read, as held and as printed, and for the copy of it and its
// position that a stable sort makes.
func keyWeight(t Type, positions bool) int {
	const printed = 16 // a guess; the longest number takes 25 bytes
	if positions {
		return 3*t.Size() + 2*8 + printed
	}
	return 2*t.Size() + printed
}

// Len is that of a [runs.Batch].
func (k *Keys) Len() int { return len(k.data) / max(k.Type.Size(), 1) }

// Reset is that of a [runs.Batch].
func (k *Keys) Reset() { k.data, k.positions = k.data[:0], k.positions[:0] }

// number gives the keys positions from 0 on, if they need them.
func (k *Keys) number() {
	if k.order.Positions {
		k.positions.Number(k.Len())
	}
}

// Shift is that of a [runs.Batch].
func (k *Keys) Shift(start int, by int64) { k.positions.Shift(start, by) }

// Append is that of a [runs.Batch].
func (k *Keys) Append(from *Keys, start, end int) {
	size := from.Type.Size()
	k.appendAs(from.Type, from.data[start*size:end*size])
	if k.order.Positions {
		k.positions = append(k.positions, from.positions[start:end]...)
	}
}

// appendAs appends keys that were parsed before the type of all was known. They keep
// their order, since a type is inferred only if it holds them exactly.
func (k *Keys) appendAs(t Type, data []byte) {
	start := len(k.data)
	k.data = append(k.data, data...)
	if k.Type.kind == float {
		makeFloats(k.data[start:], t)
	}
}

// makeFloats turns 64-bit integers into float64.
func makeFloats(data []byte, t Type) {
	if t.kind == float {
		return
	}
	words := raw.Slice[uint64](data)
	for i, word := range words {
		if t.kind == signed {
			words[i] = math.Float64bits(float64(int64(word)))
		} else {
			words[i] = math.Float64bits(float64(word))
		}
	}
}

// Reach is that of a [runs.Batch].
func (k *Keys) Reach(start, weight int) int {
	return min(start+max(weight/keyWeight(k.Type, k.order.Positions), 1), k.Len())
}

// Encode is that of a [runs.Batch]. A block is keys, any positions, and the kind of the keys.
func (k *Keys) Encode(block []byte, start, limit, weight int) ([]byte, int) {
	size, end := k.Type.Size(), min(k.Reach(start, weight), limit)
	block = append(block, k.data[start*size:end*size]...)
	if k.order.Positions {
		block = append(block, raw.Bytes(k.positions[start:end])...)
	}
	return append(block, byte(k.Type.kind)), end
}

// Decode is that of a [runs.Batch].
func (k *Keys) Decode(block []byte) {
	t := Type{npy.Kind(block[len(block)-1]), k.Type.size}
	block = block[:len(block)-1]
	if k.order.Positions {
		keyBytes := len(block) / (t.Size() + 8) * t.Size()
		k.positions.Decode(block[keyBytes:])
		block = block[:keyBytes]
	}
	k.appendAs(t, block)
}

// Compare is that of a [runs.Batch].
func (k *Keys) Compare(i int, other *Keys, j int) int {
	if k.order.Descending {
		return k.Type.methods().compare(other, j, k, i)
	}
	return k.Type.methods().compare(k, i, other, j)
}

// Sort is that of a [runs.Batch].
func (k *Keys) Sort() { k.Type.methods().sort(k) }

// Kernel names the kernel that sorts some number of such keys.
func (k *Keys) Kernel(n int) string { return k.Type.methods().kernel(n, k.order.Positions) }

// methods are the operations that depend on the type of the keys.
type methods interface {
	compare(a *Keys, i int, b *Keys, j int) int
	sort(k *Keys)
	kernel(n int, payload bool) string
	appendText(text, keys []byte) []byte
}

// The methods by the size of a key. A map would slow the merge.
var (
	signedMethods   = [...]methods{1: of[int8]{}, 2: of[int16]{}, 4: of[int32]{}, 8: of[int64]{}}
	unsignedMethods = [...]methods{1: of[uint8]{}, 2: of[uint16]{}, 4: of[uint32]{}, 8: of[uint64]{}}
	floatMethods    = [...]methods{4: of[float32]{}, 8: of[float64]{}}
)

func (t Type) methods() methods {
	switch t.kind {
	case signed:
		return signedMethods[t.size]
	case unsigned:
		return unsignedMethods[t.size]
	default:
		return floatMethods[t.size]
	}
}

type of[K order.Key] struct{}

func (of[K]) compare(a *Keys, i int, b *Keys, j int) int {
	x, y := raw.Slice[K](a.data)[i], raw.Slice[K](b.data)[j]
	sign := cmp.Compare(x, y)
	if sign != 0 || a.order.Positions || a.order.Unique {
		return sign
	}
	return cmp.Compare(order.WordOf(x), order.WordOf(y)) // the zeros, and the NaNs
}

func (of[K]) sort(k *Keys) {
	var opts []sortkernels.Option
	if k.order.Descending {
		opts = append(opts, sortkernels.Descending())
	}
	keys, positions := View[K](k)
	if k.order.Positions {
		sortkernels.GetSortWithIdxFunction[K, int64](opts...)(keys, positions)
	} else {
		sortkernels.GetSortFunction[K](opts...)(keys)
	}
	if k.order.Unique {
		dropRepeats[K](k)
	}
}

func dropRepeats[K order.Key](k *Keys) {
	keys, positions := View[K](k)
	kept := 0
	for i, key := range keys {
		if kept > 0 && cmp.Compare(key, keys[kept-1]) == 0 {
			continue
		}
		keys[kept] = key
		if k.order.Positions {
			positions[kept] = positions[i]
		}
		kept++
	}
	k.data, k.positions = k.data[:kept*k.Type.Size()], positions[:min(kept, len(positions))]
}

func (of[K]) kernel(n int, payload bool) string { return sortkernels.Explain[K](n, payload).Kernel }
