// Package merge joins sorted runs of keys.
package merge

import (
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// What is left after the last round of a merge goes to a network, which is faster than a search for
// each of more than fewKeys. Up to tailRounds are usually left of runs that interleave.
const (
	fewKeys    = 1
	tailRounds = 8
)

// Into merges a and b, which are in the order of code, into dst. A may be the end
// of dst.
func Into[W order.Word](stages *stage.Table[W], dst, a, b []W, code order.Code[W]) {
	if len(b) > 0 {
		// Often b is a few keys that belong together.
		n := gallop(a, code.Encode(b[0]), code)
		raw.Move(dst, a[:n])
		dst, a = dst[n:], a[n:]
	}
	for min(len(a), len(b)) >= stages.MergeRound() && !lopsided(len(a), len(b)) {
		fromA, fromB := stages.Merge(dst, a, b, code)
		dst, a, b = dst[fromA+fromB:], a[fromA:], b[fromB:]
	}
	if n := len(a) + len(b); min(len(a), len(b)) > fewKeys && n <= min(tailRounds*stages.MergeRound(), stages.MaxSmall()) {
		copy(dst[len(b):], a)
		copy(dst, b)
		stages.SortSmall(dst[:n], dst[:n], code)
		return
	}
	long, short := a, b
	if len(long) < len(short) {
		long, short = short, long
	}
	for _, key := range short {
		n := gallop(long, code.Encode(key), code)
		raw.Move(dst, long[:n])
		dst[n] = key
		dst, long = dst[n+1:], long[n:]
	}
	raw.Move(dst, long)
}

// fillBytes of keys are still in cache when they move for the second time.
const fillBytes = 64 << 10

// Fill merges b with the sorted keys that precede a gap of its length, at the end of keys.
// Into needs the gap in front, so they move up a block at a time, from the last.
func Fill[W order.Word](stages *stage.Table[W], keys, b []W, code order.Code[W]) {
	for len(b) > 0 {
		end := len(keys) - len(b)
		start, before := max(end-fillBytes/raw.Size[W](), 0), 0
		if start > 0 {
			before = CountBelow(b, code.Encode(keys[start]), code)
		}
		moved := keys[start+len(b):]
		copy(moved, keys[start:end])
		Into(stages, keys[start+before:], moved, b[before:], code)
		keys, b = keys[:start+before], b[:before]
	}
}

// lopsided reports whether copying the runs between the keys of the shorter input
// beats comparing every key. A search costs about as much as 256 comparisons in vectors.
func lopsided(a, b int) bool { return min(a, b) < max(a, b)/256 }

// gallop is CountBelow, in time logarithmic in its result.
func gallop[W order.Word](keys []W, word W, code order.Code[W]) int {
	start, step := 0, 1
	for ; step <= len(keys)-start && code.Encode(keys[start+step-1]) < word; step = start {
		start += step
	}
	return start + CountBelow(keys[start:min(start+step-1, len(keys))], word, code)
}

// CountBelow returns how many sorted keys encode to less than word.
func CountBelow[W order.Word](keys []W, word W, code order.Code[W]) int {
	return sort.Search(len(keys), func(i int) bool { return code.Encode(keys[i]) >= word })
}

// Adjacent merges keys[:middle] and keys[middle:] where they lie. The buffer must not
// be empty. The shorter it is than both runs, the more blocks are swapped first.
func Adjacent[W order.Word](stages *stage.Table[W], keys []W, middle int, buffer []W, code order.Code[W]) {
	a, b := keys[:middle], keys[middle:]
	if len(a) == 0 || len(b) == 0 {
		return
	}
	// The keys at both ends that are in place stay there.
	first, last := code.Encode(b[0]), code.Encode(a[len(a)-1])
	from := sort.Search(len(a), func(i int) bool { return code.Encode(a[i]) > first })
	a, b = a[from:], b[:CountBelow(b, last, code)]
	keys = keys[from : middle+len(b)]

	switch {
	case len(a) == 0 || len(b) == 0:
		return
	case len(a) <= len(buffer):
		raw.Move(buffer, a)
		Into(stages, keys, b, buffer[:len(a)], code)
	case len(b) <= len(buffer):
		raw.Move(buffer, b)
		Fill(stages, keys, buffer[:len(b)], code)
	default:
		// Swapping the greatest of a with the least of b leaves two separate merges.
		crossed := sort.Search(min(len(a), len(b)), func(i int) bool { return code.Encode(a[len(a)-1-i]) <= code.Encode(b[i]) })
		swap(a[len(a)-crossed:], b[:crossed], buffer)
		Adjacent(stages, a, len(a)-crossed, buffer, code)
		Adjacent(stages, b, crossed, buffer, code)
	}
}

func swap[W order.Word](a, b, buffer []W) {
	for chunk := range slices.Chunk(a, min(len(buffer), stage.ChunkWords)) {
		n := copy(buffer, chunk)
		copy(chunk, b)
		copy(b, buffer[:n])
		b = b[n:]
	}
}

// Sort is a merge sort, for a few thousand words at most. The buffer is half as long.
func Sort[W order.Word](stages *stage.Table[W], words, buffer []W) {
	if len(words) <= stages.MaxSmall() {
		stages.SortSmall(words, words, order.Code[W]{})
		return
	}
	a, b := words[:len(words)/2], words[len(words)/2:]
	Sort(stages, a, buffer)
	Sort(stages, b, buffer)
	Into(stages, words, b, buffer[:copy(buffer, a)], order.Code[W]{})
}
