package asm

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

func init() {
	leaf.Register(cpu.Scalar, twins[uint8]())
	leaf.Register(cpu.Scalar, twins[uint16]())
	leaf.Register(cpu.Scalar, twins[uint32]())
	leaf.Register(cpu.Scalar, twins[uint64]())
}

// twins returns the routines in Go. Unlike the assembly, they also take
// slices shorter than leaf.Routines asks for.
func twins[W order.Word]() leaf.Routines[W] {
	return leaf.Routines[W]{
		Lanes:          1,
		Networks:       slices.Repeat([]func(dst, src []W, flip W){network[W]}, networkBits),
		Partition:      partition[W],
		PartitionCoded: partitionCoded[W],
		Mark:           mark[W],
		Sift:           leaf.Sift[W],
		Merge:          merge[W],
		Scatter:        scatter[W],
		Digits:         digits[W],
		ScatterBy:      leaf.ScatterBy[W],
		Classify:       classify[W],
		CopyBlock:      copyBlock[W],
		Count:          countCopies[W],
		Bounds:         bounds[W],
		Encode:         encode[W],
		Decode:         decode[W],
		Fill:           fill[W],
		Tie:            tie[W],
		FindDescent:    findDescent[W],
		FindTie:        findTie[W],
		Remove:         remove[W],
		SwapReversed:   swapReversed[W],
		Pack:           pack[W],
	}
}

// count turns a comparison into a number, which compiles without a branch.
func count(b bool) int {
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

func encode[W order.Word](dst, src []W, negative, flip, offset W) (lo, hi W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	lo, dst = ^W(0), dst[:len(src)]
	for i, key := range src {
		w := code.Encode(key)
		dst[i], lo, hi = w, min(lo, w), max(hi, w)
	}
	return lo, hi
}

func decode[W order.Word](words []W, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	for i, w := range words {
		words[i] = code.Decode(w)
	}
}

func countCopies[W order.Word](words []W, value W) (copies int) {
	for _, w := range words {
		copies += count(w == value)
	}
	return copies
}

func fill[W order.Word](words []W, value W) {
	for i := range words {
		words[i] = value
	}
}

func tie[W order.Word](words []W, lo, hi, zero W) {
	for i, w := range words {
		w = min(max(w, lo), hi)
		words[i] = w + W(count(w == zero))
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
		kept += count(w != value)
	}
	return kept
}

func mark[W order.Word](marks []uint64, src []W, lo, span W) {
	for i := 0; i < len(src); i += 64 {
		var inside uint64
		for j, w := range src[i:min(i+64, len(src))] {
			inside |= uint64(count(w-lo <= span)) << (j & 63)
		}
		marks[i/64] = inside
	}
}

func swapReversed[W order.Word](a, b []W) {
	for i := range a {
		j := len(a) - 1 - i
		a[i], b[j] = b[j], a[i]
	}
}

func pack[W order.Word](dst []uint64, src []W, lo W, drop, positionBits, first uint64) {
	dst = dst[:len(src)]
	for i, w := range src {
		dst[i] = uint64(w-lo)>>(drop&63)<<(positionBits&63) | (first + uint64(i))
	}
}
