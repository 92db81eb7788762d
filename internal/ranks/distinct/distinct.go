// Package distinct finds the distinct values in a list of ids or indices: with a
// bitmap where their range is narrow, and otherwise by sorting.
//
// Its results are borrowed from a frame, and its arguments are left alone.
package distinct

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/sortkernels"
)

// An ID is a global id, or a position.
type ID interface{ int | int64 }

// Number returns the distinct values in ascending order, and for each of values
// its index among them.
func Number[T ID](f *scratch.Frame, values []T) (distinct []T, numbers []int) {
	if ascends(values) {
		return clone(f, values), Identity(f, len(values))
	}
	if b, ok := newBitmap(f, values); ok {
		numbers = scratch.Borrow[int](f, len(values))
		for i, value := range values {
			numbers[i] = b.countLess(value)
		}
		return b.members(f), numbers
	}
	sorted, places := Sorted(f, values)
	numbers, last := scratch.Borrow[int](f, len(values)), 0
	for i, value := range sorted {
		if value != sorted[last] {
			last++
		}
		sorted[last], numbers[places[i]] = value, last
	}
	return sorted[:last+1], numbers
}

// Firsts returns the distinct values in ascending order, and where each first occurs.
func Firsts[T ID](f *scratch.Frame, values []T) (distinct []T, firsts []int) {
	if ascends(values) {
		return clone(f, values), Identity(f, len(values))
	}
	if b, ok := newBitmap(f, values); ok {
		return b.members(f), b.firsts(f, values)
	}
	sorted, places := Sorted(f, values)
	kept := 1
	for i, value := range sorted {
		if value != sorted[kept-1] {
			sorted[kept], places[kept] = value, places[i]
			kept++
		}
	}
	return sorted[:kept], places[:kept]
}

// All reports whether no value occurs twice.
func All[T ID](f *scratch.Frame, values []T) bool {
	if ascends(values) {
		return true
	}
	if b, ok := newBitmap(f, values); ok {
		return b.count == len(values)
	}
	distinct, _ := Firsts(f, values)
	return len(distinct) == len(values)
}

// Identity returns 0, 1, ... n-1.
func Identity(f *scratch.Frame, n int) []int {
	numbers := scratch.Borrow[int](f, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func ascends[T ID](values []T) bool {
	for i := 1; i < len(values); i++ {
		if values[i-1] >= values[i] {
			return false
		}
	}
	return true
}

func clone[T ID](f *scratch.Frame, values []T) []T {
	return append(scratch.Borrow[T](f, len(values))[:0], values...)
}

// Sorted returns all the values in stable order, and where each was.
func Sorted[T ID](f *scratch.Frame, values []T) (sorted []T, places []int) {
	sorted, places = clone(f, values), Identity(f, len(values))
	sortkernels.GetSortWithIdxFunction[T, int]()(sorted, places)
	return sorted, places
}
