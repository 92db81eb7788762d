package workload

import (
	"cmp"
	"hash/maphash"
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Fingerprint is the same for any order of the same keys, and the sum of its
// parts' for keys in several parts. Other keys almost surely give another.
func Fingerprint[K order.Key](keys []K) uint64 {
	switch raw.Size[K]() {
	case 1:
		return fingerprint(raw.Slice[uint8](keys))
	case 2:
		return fingerprint(raw.Slice[uint16](keys))
	case 4:
		return fingerprint(raw.Slice[uint32](keys))
	default:
		return fingerprint(raw.Slice[uint64](keys))
	}
}

func fingerprint[W order.Word](words []W) (sum uint64) {
	for _, word := range words {
		sum += Scramble(uint64(word))
	}
	return sum
}

// FingerprintPairs is like [Fingerprint] for keys that each go with an index.
func FingerprintPairs[K order.Key](keys []K, idx []int64) (sum uint64) {
	for i, key := range keys {
		sum += Scramble(Scramble(order.WordOf(key)) + uint64(idx[i]))
	}
	return sum
}

// Scramble maps numbers, one to one, to numbers that look random.
func Scramble(x uint64) uint64 {
	x = (x + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// IsSortOf reports whether sorted is keys in order, without sorting them.
func IsSortOf[K order.Key](sorted, keys []K) bool {
	return slices.IsSorted(sorted) && Fingerprint(sorted) == Fingerprint(keys)
}

// IsStableSortOf reports whether sorted is keys in stable order, with each key's
// old position, counted from first, in idx. That leaves no room for a lost or
// repeated key.
func IsStableSortOf[K order.Key, I constraints.Signed](sorted []K, idx []I, keys []K, first I) bool {
	for i, key := range sorted {
		from := idx[i] - first
		if from < 0 || from >= I(len(keys)) || cmp.Compare(key, keys[from]) != 0 ||
			i > 0 && cmp.Or(cmp.Compare(sorted[i-1], key), cmp.Compare(idx[i-1], idx[i])) >= 0 {
			return false
		}
	}
	return Fingerprint(sorted) == Fingerprint(keys)
}

// IsArgsortOf reports whether positions lists all of keys in stable order.
func IsArgsortOf[K order.Key](positions []int, keys []K) bool {
	return IsOrderOf(positions, len(keys), func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
}

// IsOrderOf reports whether positions lists all of n rows in the stable order of compare.
func IsOrderOf(positions []int, n int, compare func(i, j int) int) bool {
	for i, at := range positions {
		if at < 0 || at >= n {
			return false
		}
		if i == 0 {
			continue
		}
		// The order is strict, so no position can come twice.
		before := positions[i-1]
		if cmp.Or(compare(before, at), cmp.Compare(before, at)) >= 0 {
			return false
		}
	}
	return len(positions) == n
}

// IsSortFuncOf is like [IsSortOf] for items of any kind, in the order of compare.
func IsSortFuncOf[E comparable](sorted, items []E, compare func(a, b E) int) bool {
	seed := maphash.MakeSeed()
	sum := func(items []E) (sum uint64) {
		for _, item := range items {
			sum += maphash.Comparable(seed, item)
		}
		return sum
	}
	return slices.IsSortedFunc(sorted, compare) && sum(sorted) == sum(items)
}
