package sortcases

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Sorted returns each rank's keys after an even, keys-only sort.
func Sorted[K order.Key](parts [][]K) [][]K {
	all := slices.Concat(parts...)
	slices.SortFunc(all, func(a, b K) int { return cmp.Compare(order.WordOf(a), order.WordOf(b)) })
	return Deal(all, len(parts))
}

// SortedWithIdx returns each rank's keys and [Positions] after an even, stable sort.
func SortedWithIdx[K order.Key](parts [][]K) ([][]K, [][]int64) {
	return SortedBy(parts, cmp.Compare[K])
}

// SortedBy is like [SortedWithIdx] for any order.
func SortedBy[K order.Key](parts [][]K, compare func(a, b K) int) ([][]K, [][]int64) {
	all, idx := slices.Concat(parts...), slices.Concat(Positions(parts)...)
	slices.SortFunc(idx, func(a, b int64) int { return cmp.Or(compare(all[a], all[b]), cmp.Compare(a, b)) })
	keys := make([]K, len(all))
	for i, from := range idx {
		keys[i] = all[from]
	}
	return Deal(keys, len(parts)), Deal(idx, len(parts))
}

// Positions numbers the keys of all ranks, in order.
func Positions[K any](parts [][]K) [][]int64 {
	positions := make([][]int64, len(parts))
	var next int64
	for rank, part := range parts {
		for range part {
			positions[rank] = append(positions[rank], next)
			next++
		}
	}
	return positions
}

// Deal cuts all into p even parts, the longer ones first.
func Deal[T any](all []T, p int) [][]T {
	parts := make([][]T, p)
	for rank := range parts {
		n := (len(all) + p - rank - 1) / (p - rank)
		parts[rank], all = all[:n], all[n:]
	}
	return parts
}

// Clone returns a deep copy of parts, for a sort to consume.
func Clone[T any](parts [][]T) [][]T {
	clone := make([][]T, len(parts))
	for rank, part := range parts {
		clone[rank] = slices.Clone(part)
	}
	return clone
}

// Same reports the first difference between the bits of got and of want.
func Same[K order.Key](got, want []K) error {
	if len(got) != len(want) {
		return fmt.Errorf("got %d elements, want %d", len(got), len(want))
	}
	for i := range got {
		if order.WordOf(got[i]) != order.WordOf(want[i]) {
			return fmt.Errorf("element %d is %v, want %v", i, got[i], want[i])
		}
	}
	return nil
}
