package sortkernels

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// SortWithIdx sorts keys stably, and moves each idx[i] with keys[i]. It panics
// if their lengths differ, or if they overlap.
func SortWithIdx[K Key, I any](keys []K, idx []I) { sortWithIdx(defaultPlan(), keys, idx) }

// SortWithIdx2 is [SortWithIdx] with two payloads.
func SortWithIdx2[K Key, I, J any](keys []K, idx []I, idx2 []J) {
	sortWithIdx2(defaultPlan(), keys, idx, idx2)
}

// SortBy sorts items stably by their keys. It calls key once for each item, in
// order, before it moves any.
func SortBy[E any, K Key](items []E, key func(E) K) {
	pool := scratch.PoolOf[[]K]()
	keys := pool.Get()
	*keys = scratch.Resize(*keys, len(items))
	for i, item := range items {
		(*keys)[i] = key(item)
	}
	SortWithIdx(*keys, items)
	pool.Put(keys)
}

// Argsort returns the positions of keys in the order that a stable sort would
// put them. It leaves keys alone.
func Argsort[K Key](keys []K) []int {
	positions := make([]int, len(keys))
	ArgsortInto(positions, keys)
	return positions
}

// ArgsortInto is [Argsort] into the caller's slice. It panics if the lengths
// differ, or if the slices overlap.
func ArgsortInto[K Key](positions []int, keys []K) { argsortInto(defaultPlan(), positions, keys) }

// A SortWithIdxFunc is [SortWithIdx] with options.
type SortWithIdxFunc[K Key, I any] func(keys []K, idx []I)

// A SortWithIdx2Func is [SortWithIdx2] with options.
type SortWithIdx2Func[K Key, I, J any] func(keys []K, idx []I, idx2 []J)

// An ArgsortFunc is [ArgsortInto] with options.
type ArgsortFunc[K Key] func(positions []int, keys []K)

// GetSortWithIdxFunction returns a function that sorts as [SortWithIdx] does,
// but with the given options.
func GetSortWithIdxFunction[K Key, I any](opts ...Option) SortWithIdxFunc[K, I] {
	p := planFor(opts)
	return func(keys []K, idx []I) { sortWithIdx(p, keys, idx) }
}

// GetSortWithIdx2Function returns a function that sorts as [SortWithIdx2] does,
// but with the given options.
func GetSortWithIdx2Function[K Key, I, J any](opts ...Option) SortWithIdx2Func[K, I, J] {
	p := planFor(opts)
	return func(keys []K, idx []I, idx2 []J) { sortWithIdx2(p, keys, idx, idx2) }
}

// GetArgsortFunction returns a function that works as [ArgsortInto] does, but
// with the given options.
func GetArgsortFunction[K Key](opts ...Option) ArgsortFunc[K] {
	p := planFor(opts)
	return func(positions []int, keys []K) { argsortInto(p, positions, keys) }
}

func checkPayload[K Key, I any](name string, keys []K, payload []I) {
	if len(payload) != len(keys) {
		panic(fmt.Sprintf("sortkernels: %d keys, but %s has length %d", len(keys), name, len(payload)))
	}
	if raw.Overlap(keys, payload) {
		panic("sortkernels: " + name + " overlaps keys")
	}
}

// insertionKeys is the most keys that a carrying sort moves one by one.
const insertionKeys = 16

func sortWithIdx[K Key, I any](p *plan, keys []K, idx []I) {
	checkPayload("idx", keys, idx)
	if len(keys) <= insertionKeys {
		insertionSort(p, keys, idx, make([]struct{}, len(keys)))
		return
	}
	c := newColumn(idx)
	carry(p, keys, nil, [2]mover{c})
	c.release()
}

func sortWithIdx2[K Key, I, J any](p *plan, keys []K, idx []I, idx2 []J) {
	checkPayload("idx", keys, idx)
	checkPayload("idx2", keys, idx2)
	if raw.Overlap(idx, idx2) {
		panic("sortkernels: idx2 overlaps idx")
	}
	if len(keys) <= insertionKeys {
		insertionSort(p, keys, idx, idx2)
		return
	}
	c, c2 := newColumn(idx), newColumn(idx2)
	carry(p, keys, nil, [2]mover{c, c2})
	c.release()
	c2.release()
}

func argsortInto[K Key](p *plan, positions []int, keys []K) {
	checkPayload("positions", keys, positions)
	if len(keys) > insertionKeys {
		carry(p, keys, positions, [2]mover{})
		return
	}
	for i := range positions {
		positions[i] = i
	}
	var buffer [insertionKeys]K
	insertionSort(p, buffer[:copy(buffer[:], keys)], positions, make([]struct{}, len(keys)))
}

func insertionSort[K Key, I, J any](p *plan, keys []K, idx []I, idx2 []J) {
	for i := 1; i < len(keys); i++ {
		key, item, item2, j := keys[i], idx[i], idx2[i], i
		for ; j > 0 && (!p.descending && cmp.Less(key, keys[j-1]) || p.descending && cmp.Less(keys[j-1], key)); j-- {
			keys[j], idx[j], idx2[j] = keys[j-1], idx[j-1], idx2[j-1]
		}
		keys[j], idx[j], idx2[j] = key, item, item2
	}
}

// carry finds the stable order of keys. If positions is nil, it moves keys and
// one or two payloads into that order. Otherwise it only writes the order there.
func carry[K Key](p *plan, keys []K, positions []int, payloads [2]mover) {
	switch raw.Size[K]() {
	case 1:
		driverOf[uint8]().carry(p, raw.Slice[uint8](keys), order.For[K, uint8](), positions, payloads)
	case 2:
		driverOf[uint16]().carry(p, raw.Slice[uint16](keys), order.For[K, uint16](), positions, payloads)
	case 4:
		driverOf[uint32]().carry(p, raw.Slice[uint32](keys), order.For[K, uint32](), positions, payloads)
	default:
		driverOf[uint64]().carry(p, raw.Slice[uint64](keys), order.For[K, uint64](), positions, payloads)
	}
}
