package stage

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Twins returns the routines in Go. They serve the scalar target, and are the
// reference for every other. They also take slices shorter than Routines asks for.
func Twins[W order.Word]() *Routines[W] {
	return &Routines[W]{
		Lanes:               1,
		Networks:            twinNetworks[W](),
		SortByRank32:        sortByRank[W, uint32],
		SortByRank64:        sortByRank[W, uint64],
		Rank:                rank[W],
		Columns:             columns[W],
		SortSegments:        sortSegments[W],
		Partition:           partition[W],
		PartitionCoded:      partitionCoded[W],
		PartitionInto:       partitionInto[W],
		Merge:               merge[W],
		MaxSegments:         MaxSegments,
		LinearDigits:        linearDigits[W],
		QuantileDigits:      quantileDigits[W],
		LinearValueDigits:   valueDigits[W],
		QuantileValueDigits: valueDigits[W],
		Scatter:             Scatter[W],
		ScatterPairs:        scatterPairs[W],
		ScatterColumns:      scatterColumns[W],
		ScatterBlocks:       scatterBlocks[W],
		Count:               countCopies[W],
		CopyBlock:           copyBlock[W],
		Bounds:              bounds[W],
		Encode:              encode[W],
		Decode:              decode[W],
		Fill:                fill[W],
		Expand:              expand[W],
		Mask:                mask[W],
		Tie:                 tie[W],
		Widen:               widen[W],
		Narrow:              narrow[W],
		FindDescent:         findDescent[W],
		FindTie:             findTie[W],
		Mark:                mark[W],
		Sift:                Sift[W],
		Remove:              remove[W],
		Compact:             compact[W],
		SwapReversed:        swapReversed[W],
		Unzip:               unzip[W],
		Gather32:            Gather[W, uint32],
		Gather64:            Gather[W, uint64],
		GatherPairs32:       gatherPairs[W, uint32],
		GatherPairs64:       gatherPairs[W, uint64],
		Pack64:              pack[uint64, W],
		Pack32:              pack[uint32, W],
	}
}

func bounds[W order.Word](keys []W, negative, flip, offset W) (lo, hi W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	lo = ^W(0)
	if code.OnlyFlips() {
		for _, key := range keys {
			lo, hi = min(lo, key^flip), max(hi, key^flip)
		}
		return lo, hi
	}
	for _, key := range keys {
		word := code.Encode(key)
		lo, hi = min(lo, word), max(hi, word)
	}
	return lo, hi
}

func encode[W order.Word](dst, src []W, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	dst = dst[:len(src)]
	for i, key := range src {
		dst[i] = code.Encode(key)
	}
}

func decode[W order.Word](dst, src []W, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	dst = dst[:len(src)]
	for i, w := range src {
		dst[i] = code.Decode(w)
	}
}

func countCopies[W order.Word](words []W, value W) (copies int) {
	for _, w := range words {
		copies += raw.OneIf[int](w == value)
	}
	return copies
}

func fill[W order.Word](words []W, value W) {
	const worthCopying = 64 // the runtime copies in vectors
	done := min(len(words), worthCopying)
	for i := range words[:done] {
		words[i] = value
	}
	for done < len(words) {
		done += copy(words[done:], words[:min(done, ChunkWords)])
	}
}

func expand[W order.Word](dst []W, counts []uint32, first, negative, flip, offset W) (values, written int) {
	code, last := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}, len(dst)-ExpandSlackBytes/raw.Size[W]()
	for i, copies := range counts {
		if int64(copies) > int64(last-written) {
			return i, written
		}
		if key := code.Decode(first + W(i)); copies <= 8 {
			// Writing too many is cheaper than a loop of unpredictable length.
			k := dst[written:][:8]
			k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7] = key, key, key, key, key, key, key, key
		} else {
			fill(dst[written:][:copies], key)
		}
		written += int(copies)
	}
	return len(counts), written
}

func mask[W order.Word](words []W, mask W) {
	for i := range words {
		words[i] &= mask
	}
}

func tie[W order.Word](words []W, lo, hi, zero W) {
	for i, w := range words {
		w = min(max(w, lo), hi)
		words[i] = w + raw.OneIf[W](w == zero)
	}
}

func narrow[W order.Word](halves []byte, keys []W, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	switch raw.Size[W]() {
	case 8:
		narrowInto(raw.Slice[uint32](halves), keys, code)
	case 4:
		narrowInto(raw.Slice[uint16](halves), keys, code)
	default:
		narrowInto(halves, keys, code)
	}
}

func narrowInto[H, W order.Word](halves []H, keys []W, code order.Code[W]) {
	halves = halves[:len(keys)]
	for i, key := range keys {
		halves[i] = H(code.Encode(key))
	}
}

func widen[W order.Word](keys []W, halves []byte, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	switch raw.Size[W]() {
	case 8:
		widenFrom(keys, raw.Slice[uint32](halves), code)
	case 4:
		widenFrom(keys, raw.Slice[uint16](halves), code)
	default:
		widenFrom(keys, halves, code)
	}
}

func widenFrom[H, W order.Word](keys []W, halves []H, code order.Code[W]) {
	for i, half := range slices.Backward(halves[:len(keys)]) {
		keys[i] = code.Decode(W(half))
	}
}

func findDescent[W order.Word](keys []W, negative, flip, offset W) int {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	var before W
	for i, key := range keys {
		w := code.Encode(key)
		if w < before {
			return i
		}
		before = w
	}
	return len(keys)
}

func findTie[W order.Word](words []W, mask W) int {
	for i := 1; i < len(words); i++ {
		if (words[i]^words[i-1])&mask == 0 {
			return i
		}
	}
	return len(words)
}

func remove[W order.Word](dst, src []W, value W) (kept int) {
	for _, w := range src {
		dst[kept] = w
		kept += raw.OneIf[int](w != value)
	}
	return kept
}

func compact[W order.Word](dst, src []W) (kept int) {
	w := src[0]
	for _, next := range src[1:] {
		dst[kept] = w
		kept += raw.OneIf[int](w != next)
		w = next
	}
	return kept
}

func mark[W order.Word](marks []uint64, src []W, lo, span W) {
	for i := 0; i < len(src); i += MarkWords {
		var inside uint64
		for j, w := range src[i:min(i+MarkWords, len(src))] {
			inside |= raw.OneIf[uint64](w-lo <= span) << (j & 63)
		}
		marks[i/MarkWords] = inside
	}
}

// Sift is the twin of Routines.Sift, for elements of any type.
func Sift[T any](marked, others, src []T, marks []uint64) {
	n := 0
	for i, element := range src {
		marked[n], others[i-n] = element, element
		n += int(marks[i>>6] >> (i & 63) & 1)
	}
}

func swapReversed[W order.Word](a, b []W) {
	for i := range a {
		j := len(a) - 1 - i
		a[i], b[j] = b[j], a[i]
	}
}

func pack[P, W order.Word](dst []P, src []W, lo W, drop, positionBits, first uint64) {
	dst = dst[:len(src)]
	for i, w := range src {
		dst[i] = P(uint64(w-lo)>>(drop&63)<<(positionBits&63) | (first + uint64(i)))
	}
}

// Gather is the twin of Routines.Gather32 and Gather64, for elements of any type.
func Gather[T any, P Packed](dst, src []T, words []P, mask P) {
	dst = dst[:len(words)]
	for i, word := range words {
		dst[i] = src[word&mask]
	}
}

func gatherPairs[W order.Word, P Packed](keys, payload []W, src [][2]W, words []P, mask P) {
	keys, payload = keys[:len(words)], payload[:len(words)]
	for i, word := range words {
		pair := &src[word&mask]
		keys[i], payload[i] = pair[0], pair[1]
	}
}
