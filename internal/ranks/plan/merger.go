package plan

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
)

// A merger puts values that arrive into those that are there.
type merger[T any] struct {
	one func(dst *T, src T)
	run func(dst, src []T)                   // src is at least as long
	at  func(dst, src []T, indexes []uint32) // src[i] into dst[indexes[i]]
}

func replacing[T any](comm.Op) merger[T] {
	return merger[T]{
		one: func(dst *T, src T) { *dst = src },
		run: func(dst, src []T) { copy(dst, src) },
		at: func(dst, src []T, indexes []uint32) {
			for i, index := range indexes {
				dst[index] = src[i]
			}
		},
	}
}

// combining returns the merger of Sum, Prod, Min or Max.
func combining[T comm.Number](op comm.Op) merger[T] {
	switch op {
	case comm.Min:
		return oneByOne(func(dst *T, src T) { *dst = min(*dst, src) })
	case comm.Max:
		return oneByOne(func(dst *T, src T) { *dst = max(*dst, src) })
	default:
		return arithmetic[T](op)
	}
}

// arithmetic returns the merger of Sum or Prod. Sums are by far the most
// common, and have loops of their own.
func arithmetic[T comm.Number | constraints.Complex](op comm.Op) merger[T] {
	if op == comm.Prod {
		return oneByOne(func(dst *T, src T) { *dst *= src })
	}
	return merger[T]{
		one: func(dst *T, src T) { *dst += src },
		run: func(dst, src []T) {
			for i := range dst {
				dst[i] += src[i]
			}
		},
		at: func(dst, src []T, indexes []uint32) {
			for i, index := range indexes {
				dst[index] += src[i]
			}
		},
	}
}

func oneByOne[T any](one func(dst *T, src T)) merger[T] {
	return merger[T]{
		one: one,
		run: func(dst, src []T) {
			for i := range dst {
				one(&dst[i], src[i])
			}
		},
		at: func(dst, src []T, indexes []uint32) {
			for i, index := range indexes {
				one(&dst[index], src[i])
			}
		},
	}
}
