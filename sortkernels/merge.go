package sortkernels

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Merge fills dst with the keys of a and b, in the order of [Sort]. Both must
// be sorted, though their zeros, and their NaNs, may be in any order. It panics
// unless len(dst) is len(a)+len(b), or if dst overlaps a or b.
func Merge[K Key](dst, a, b []K) {
	if len(dst) != len(a)+len(b) {
		panic(fmt.Sprintf("sortkernels: Merge of %d and %d keys into %d", len(a), len(b), len(dst)))
	}
	if raw.Overlap(dst, a) || raw.Overlap(dst, b) {
		panic("sortkernels: Merge into a slice that overlaps an input")
	}
	raw.AnnounceWrite(dst)
	raw.AnnounceRead(a)
	raw.AnnounceRead(b)
	if order.IsFloat[K]() {
		// Other sorts leave the NaNs, and the zeros, mixed. Sort those afresh.
		for _, mixed := range [...]K{K(math.NaN()), 0} {
			aFrom, aTo := equalRange(a, mixed)
			bFrom, bTo := equalRange(b, mixed)
			mergeKeys(dst, a[:aFrom], b[:bFrom])
			run := dst[aFrom+bFrom : aTo+bTo]
			leaf.Move(run, a[aFrom:aTo])
			leaf.Move(run[aTo-aFrom:], b[bFrom:bTo])
			Sort(run)
			dst, a, b = dst[aTo+bTo:], a[aTo:], b[bTo:]
		}
	}
	mergeKeys(dst, a, b)
}

func equalRange[K Key](keys []K, key K) (from, to int) {
	from = sort.Search(len(keys), func(i int) bool { return !cmp.Less(keys[i], key) })
	return from, from + sort.Search(len(keys)-from, func(i int) bool { return cmp.Less(key, keys[from+i]) })
}

func mergeKeys[K Key](dst, a, b []K) {
	switch raw.Size[K]() {
	case 1:
		mergeAs[uint8](dst, a, b)
	case 2:
		mergeAs[uint16](dst, a, b)
	case 4:
		mergeAs[uint32](dst, a, b)
	default:
		mergeAs[uint64](dst, a, b)
	}
}

func mergeAs[W order.Word, K Key](dst, a, b []K) {
	driverOf[W]().merge(raw.Slice[W](dst), raw.Slice[W](a), raw.Slice[W](b), order.For[K, W]())
}

func mergeByPlan[W order.Word](dst, a, b []W, code order.Code[W]) {
	mergeWords(kitOf[W](defaultPlan().rule(raw.Size[W](), false, len(dst)).kits).leaves, dst, a, b, code)
}

// mergeWords merges a and b into dst. A may be the end of dst.
func mergeWords[W order.Word](leaves *leaf.Set[W], dst, a, b []W, code order.Code[W]) {
	for min(len(a), len(b)) >= leaves.MergeRound() && !lopsided(len(a), len(b)) {
		fromA, fromB := leaves.Merge(dst, a, b, code)
		dst, a, b = dst[fromA+fromB:], a[fromA:], b[fromB:]
	}
	long, short := a, b
	if len(long) < len(short) {
		long, short = short, long
	}
	for _, key := range short {
		n := gallop(long, code.Encode(key), code)
		leaf.Move(dst, long[:n])
		dst[n] = key
		dst, long = dst[n+1:], long[n:]
	}
	leaf.Move(dst, long)
}

// lopsided reports whether copying the runs between the keys of the shorter
// input beats comparing every key.
func lopsided(a, b int) bool { return min(a, b) < max(a, b)/256 }

// gallop returns how many keys encode to less than word, in time logarithmic
// in that number.
func gallop[W order.Word](keys []W, word W, code order.Code[W]) int {
	start, step := 0, 1
	for ; step <= len(keys)-start && code.Encode(keys[start+step-1]) < word; step = start {
		start += step
	}
	return start + sort.Search(min(step-1, len(keys)-start), func(i int) bool { return code.Encode(keys[start+i]) >= word })
}
