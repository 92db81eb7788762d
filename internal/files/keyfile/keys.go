package keyfile

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// Keys are a [runs.Batch] of numbers.
type Keys struct {
	Type    Type
	order   runs.Order
	data    []byte
	payload runs.Payload
}

// View returns the keys of a batch, whose type must be K, and their payload.
func View[K order.Key](k *Keys) ([]K, []int64) { return raw.Slice[K](k.data), k.payload }

// SetSorted gives a batch keys that are in order, and drops the repeats that it should.
func SetSorted[K order.Key](k *Keys, keys []K, payload []int64) {
	k.data, k.payload = raw.Bytes(keys), payload
	if k.order.Unique {
		dropRepeats[K](k)
	}
}

// keyWeight is for a key as read, as held and as printed, and for the copy of it and its
// payload that a stable sort makes.
func keyWeight(t Type, payload bool) int {
	const printed = 16 // a guess; the longest number takes 25 bytes
	if payload {
		return 3*t.Size() + 2*8 + printed
	}
	return 2*t.Size() + printed
}

// Len implements [runs.Batch].
func (k *Keys) Len() int { return len(k.data) / max(k.Type.Size(), 1) }

// Size implements [runs.Batch].
func (k *Keys) Size() int { return len(k.data) }

// BodySize implements [runs.Batch].
func (k *Keys) BodySize() int { return len(k.data) }

// Renew implements [runs.Batch].
func (k *Keys) Renew(old runs.Batch) runs.Batch {
	if keys, ok := old.(*Keys); ok {
		keys.Type = k.Type
		keys.Reset()
		return keys
	}
	return &Keys{Type: k.Type, order: k.order}
}

// Reset implements [runs.Batch].
func (k *Keys) Reset() { k.data, k.payload = k.data[:0], k.payload[:0] }

// Grow makes room for n more keys.
func (k *Keys) Grow(n int) {
	if k.data = slices.Grow(k.data, n*k.Type.Size()); k.order.HasPayload() {
		k.payload = slices.Grow(k.payload, n)
	}
}

// Discard implements [runs.Batch].
func (k *Keys) Discard(n int) {
	k.data = append(k.data[:0], k.data[n*k.Type.Size():]...)
	k.payload.Discard(n)
}

// Payload implements [runs.Batch].
func (k *Keys) Payload() runs.Payload { return k.payload }

// LastCount returns the count of the last of the sorted keys.
func (k *Keys) LastCount() *int64 { return &k.payload[len(k.payload)-1] }

// Append implements [runs.Batch].
func (k *Keys) Append(batch runs.Batch, start, end int) {
	from := batch.(*Keys)
	size := from.Type.Size()
	k.appendAs(from.Type, from.data[start*size:end*size])
	if k.order.HasPayload() {
		k.payload = append(k.payload, from.payload[start:end]...)
	}
}

// appendAs appends keys that were parsed before the type of all was known. They keep
// their order, since a type is inferred only if it holds them exactly.
func (k *Keys) appendAs(t Type, data []byte) {
	start := len(k.data)
	k.data = append(k.data, data...)
	if k.Type.kind == float && t.kind != float {
		makeFloats(k.data[start:], t)
	}
}

// makeFloats turns 64-bit integers into float64.
func makeFloats(data []byte, t Type) {
	words := raw.Slice[uint64](data)
	for i, word := range words {
		if t.kind == signed {
			words[i] = math.Float64bits(float64(int64(word)))
		} else {
			words[i] = math.Float64bits(float64(word))
		}
	}
}

// Reach implements [runs.Batch].
func (k *Keys) Reach(start, weight int) int {
	return min(start+max(weight/keyWeight(k.Type, k.order.HasPayload()), 1), k.Len())
}

// Encode implements [runs.Batch]. A block is keys, any payload, and the kind of the keys,
// which is never 0.
func (k *Keys) Encode(block []byte, start, limit, blockSize int) ([]byte, int) {
	size := k.Type.Size()
	rowSize := size + raw.OneIf[int](k.order.HasPayload())*raw.Size[int64]()
	end := min(start+max(blockSize/rowSize, 1), limit)
	block = append(block, k.data[start*size:end*size]...)
	if k.order.HasPayload() {
		block = append(block, raw.Bytes(k.payload[start:end])...)
	}
	return append(block, byte(k.Type.kind)), end
}

// Decode implements [runs.Batch].
func (k *Keys) Decode(block []byte, rows int) {
	last, keyBytes := len(block)-1, rows*k.Type.Size()
	k.appendAs(Type{npy.Kind(block[last]), k.Type.size}, block[:keyBytes])
	k.payload.Decode(block[keyBytes:last])
}

// DecodeInferred returns the keys of a block as they were parsed, if their type was inferred.
func DecodeInferred(order runs.Order, block []byte, rows int) *Keys {
	k := &Keys{Type: Type{npy.Kind(block[len(block)-1]), 8}, order: order}
	k.Decode(block, rows)
	return k
}

// Compare implements [runs.Batch].
func (k *Keys) Compare(i int, batch runs.Batch, j int) int {
	other := batch.(*Keys)
	if k.order.Descending {
		return k.Type.methods().compare(other, j, k, i)
	}
	return k.Type.methods().compare(k, i, other, j)
}

// Sort implements [runs.Batch].
func (k *Keys) Sort() { k.Type.methods().sort(k) }

// Kernel names the kernel that sorts some number of such keys.
func (k *Keys) Kernel(n int) string { return k.Type.methods().kernel(n, k.order.HasPayload()) }

// methods are the operations that depend on the type of the keys.
type methods interface {
	compare(a *Keys, i int, b *Keys, j int) int
	sort(k *Keys)
	kernel(n int, payload bool) string
	appendText(text []byte, k *Keys, start, end int) []byte
}

// The methods by the size of a key. A map would slow the merge.
var (
	signedMethods   = [...]methods{1: methodsOf[int8]{}, 2: methodsOf[int16]{}, 4: methodsOf[int32]{}, 8: methodsOf[int64]{}}
	unsignedMethods = [...]methods{1: methodsOf[uint8]{}, 2: methodsOf[uint16]{}, 4: methodsOf[uint32]{}, 8: methodsOf[uint64]{}}
	floatMethods    = [...]methods{4: methodsOf[float32]{}, 8: methodsOf[float64]{}}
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

type methodsOf[K order.Key] struct{}

func (methodsOf[K]) compare(a *Keys, i int, b *Keys, j int) int {
	x, y := raw.Slice[K](a.data)[i], raw.Slice[K](b.data)[j]
	sign := cmp.Compare(x, y)
	if sign != 0 || a.order.HasPayload() || a.order.Unique {
		return sign
	}
	return cmp.Compare(order.WordOf(x), order.WordOf(y)) // the zeros, and the NaNs
}

func (methodsOf[K]) sort(k *Keys) {
	// A light batch means a small memory, which has no room for a huge page on each thread.
	const scratchPerByte = 4
	opts := []sortkernels.Option{sortkernels.MaxScratch(scratchPerByte * min(len(k.data), math.MaxInt/scratchPerByte))}
	if k.order.Descending {
		opts = append(opts, sortkernels.Descending())
	}
	keys, payload := View[K](k)
	if k.order.HasPayload() {
		sortkernels.GetSortWithIdxFunction[K, int64](opts...)(keys, payload)
	} else {
		sortkernels.GetSortFunction[K](opts...)(keys)
	}
	if k.order.Unique {
		dropRepeats[K](k)
	}
}

func dropRepeats[K order.Key](k *Keys) {
	keys, payload := View[K](k)
	kept := 0
	for i, key := range keys {
		if kept > 0 && cmp.Compare(key, keys[kept-1]) == 0 {
			if k.order.Counts {
				payload[kept-1] += payload[i]
			}
			continue
		}
		keys[kept] = key
		if k.order.HasPayload() {
			payload[kept] = payload[i]
		}
		kept++
	}
	k.data, k.payload = k.data[:kept*k.Type.Size()], payload[:min(kept, len(payload))]
}

func (methodsOf[K]) kernel(n int, payload bool) string {
	return sortkernels.Explain[K](n, payload).Kernel
}
