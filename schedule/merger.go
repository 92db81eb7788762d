package schedule

import "github.com/lanesort/lanesort/comm"

// A merger puts values that arrive into those that are there.
type merger[T any] struct {
	one func(dst *T, src T)
	run func(dst, src []T)                   // src is at least as long
	at  func(dst, src []T, indexes []uint32) // src[i] into dst[indexes[i]]
}

func replacing[T any]() merger[T] {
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

// combining returns the merger of an operation. Sums are by far the most
// common, and have loops of their own.
func combining[T Number](op comm.Op) merger[T] {
	switch op {
	case comm.Sum:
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
	case comm.Prod:
		return oneByOne(func(dst *T, src T) { *dst *= src })
	case comm.Min:
		return oneByOne(func(dst *T, src T) { *dst = min(*dst, src) })
	case comm.Max:
		return oneByOne(func(dst *T, src T) { *dst = max(*dst, src) })
	default:
		return replacing[T]()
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
