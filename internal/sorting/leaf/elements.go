package leaf

import "github.com/lanesort/lanesort/internal/machine/raw"

// The functions here take elements of any type, pointers included.

// Move is copy, in pieces: the runtime cannot preempt its own copy either.
func Move[T any](dst, src []T) {
	half := len(src) / 2
	switch {
	case half == 0 || raw.Extent(src) <= 8*callWords:
		copy(dst, src)
	case raw.Address(dst) < raw.Address(src):
		Move(dst, src[:half])
		Move(dst[half:], src[half:])
	default:
		Move(dst[half:], src[half:])
		Move(dst, src[:half])
	}
}

// Clear is clear, in pieces.
func Clear[T any](s []T) {
	if half := len(s) / 2; half > 0 && raw.Extent(s) > 8*callWords {
		Clear(s[:half])
		Clear(s[half:])
		return
	}
	clear(s)
}

// Sift is the twin of Routines.Sift.
func Sift[T any](marked, others, src []T, marks []uint64) {
	n := 0
	for i, element := range src {
		marked[n], others[i-n] = element, element
		n += int(marks[i>>6] >> (i & 63) & 1)
	}
}

// ScatterBy is the twin of Routines.ScatterBy.
func ScatterBy[T any](dst, src []T, digits []uint16, cursors []int) {
	src = src[:len(digits)]
	for i, digit := range digits {
		at := cursors[digit]
		dst[at], cursors[digit] = src[i], at+1
	}
}
