package merge

import (
	"cmp"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Run is keys in the order of a stable sort, and what they carry.
type Run[K order.Key, I any] struct {
	Keys []K
	Idx  []I
}

func (r Run[K, I]) from(i int) Run[K, I] { return Run[K, I]{r.Keys[i:], r.Idx[i:]} }

// take moves the first n pairs of src to the front of r, and advances both.
func (r *Run[K, I]) take(src *Run[K, I], n int) {
	raw.Move(r.Keys, src.Keys[:n])
	raw.Move(r.Idx, src.Idx[:n])
	*r, *src = r.from(n), src.from(n)
}

// Pairs merges a and b into dst, and takes ties from a first. One of them may be the end of dst.
func Pairs[K order.Key, I any](dst, a, b Run[K, I], descending bool) {
	precedes := func(x, y K) bool { return cmp.Less(x, y) }
	if descending {
		precedes = func(x, y K) bool { return cmp.Less(y, x) }
	}
	// A search costs about as much as this many steps of the loop.
	const stepsPerSearch = 32
	for len(a.Keys) > 0 && len(b.Keys) > 0 {
		switch {
		case len(a.Keys) < len(b.Keys)/stepsPerSearch:
			dst.take(&b, leading(b.Keys, func(key K) bool { return precedes(key, a.Keys[0]) }))
			dst.take(&a, 1)
		case len(b.Keys) < len(a.Keys)/stepsPerSearch:
			dst.take(&a, leading(a.Keys, func(key K) bool { return !precedes(b.Keys[0], key) }))
			dst.take(&b, 1)
		default:
			fromA, fromB := interleave(dst, a, b, descending)
			dst, a, b = dst.from(fromA+fromB), a.from(fromA), b.from(fromB)
		}
	}
	dst.take(&a, len(a.Keys))
	dst.take(&b, len(b.Keys))
}

// leading returns how many of the first keys pass a test, in time logarithmic in that.
func leading[K order.Key](keys []K, passes func(K) bool) int {
	start, step := 0, 1
	for ; start+step <= len(keys) && passes(keys[start+step-1]); step *= 2 {
		start += step
	}
	return start + sort.Search(min(step-1, len(keys)-start), func(i int) bool { return !passes(keys[start+i]) })
}

// interleave merges as many pairs as the shorter run has, and returns how many came from each.
func interleave[K order.Key, I any](dst, a, b Run[K, I], descending bool) (i, j int) {
	for out := range min(len(a.Keys), len(b.Keys)) {
		// Indexing, because a branch on the side would be a coin toss.
		keys, idx := [2]K{a.Keys[i], b.Keys[j]}, [2]I{a.Idx[i], b.Idx[j]}
		side := oneIf(cmp.Less(keys[1], keys[0]))
		if descending {
			side = oneIf(cmp.Less(keys[0], keys[1]))
		}
		dst.Keys[out], dst.Idx[out] = keys[side&1], idx[side&1]
		i, j = i+1-side, j+side
	}
	return i, j
}

// Order writes the stable order of words, which ascend before middle and from it on.
func Order(positions []int, words []uint64, middle int) {
	i, j, out := 0, middle, 0
	for ; i < middle && j < len(words); out++ {
		side := oneIf(words[j] < words[i])
		positions[out] = i + (j-i)&-side
		i, j = i+1-side, j+side
	}
	if i == middle {
		i = j
	}
	for ; out < len(positions); out, i = out+1, i+1 {
		positions[out] = i
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
