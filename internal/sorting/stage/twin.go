package stage

import (
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Twins returns the routines in Go. They serve the scalar target, and are the
// reference for every other. They also take slices shorter than Routines asks for.
func Twins[W order.Word]() *Routines[W] {
	return &Routines[W]{
		Lanes:               1,
		Networks:            slices.Repeat([]Network[W]{network[W]}, networkBits),
		Columns:             columns[W],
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
		Mask:                mask[W],
		Tie:                 tie[W],
		Widen:               widen[W, uint16],
		Narrow:              narrow[uint16, W],
		FindDescent:         findDescent[W],
		FindTie:             findTie[W],
		Mark:                mark[W],
		Sift:                Sift[W],
		Remove:              remove[W],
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

// oneIf turns a comparison into a number, which compiles without a branch.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func bounds[W order.Word](words []W) (lo, hi W) {
	lo, hi = words[0], words[0]
	for _, w := range words {
		lo, hi = min(lo, w), max(hi, w)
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

func decode[W order.Word](words []W, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	for i, w := range words {
		words[i] = code.Decode(w)
	}
}

func countCopies[W order.Word](words []W, value W) (copies int) {
	for _, w := range words {
		copies += oneIf(w == value)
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

func mask[W order.Word](words []W, mask W) {
	for i := range words {
		words[i] &= mask
	}
}

func tie[W order.Word](words []W, lo, hi, zero W) {
	for i, w := range words {
		w = min(max(w, lo), hi)
		words[i] = w + W(oneIf(w == zero))
	}
}

func widen[W, N order.Word](dst []W, src []N, flip W) {
	dst = dst[:len(src)]
	for i, key := range src {
		dst[i] = W(key) ^ flip
	}
}

func narrow[N, W order.Word](dst []N, src []W, flip W) {
	dst = dst[:len(src)]
	for i, word := range src {
		dst[i] = N(word ^ flip)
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
		kept += oneIf(w != value)
	}
	return kept
}

func mark[W order.Word](marks []uint64, src []W, lo, span W) {
	for i := 0; i < len(src); i += MarkWords {
		var inside uint64
		for j, w := range src[i:min(i+MarkWords, len(src))] {
			inside |= uint64(oneIf(w-lo <= span)) << (j & 63)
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
