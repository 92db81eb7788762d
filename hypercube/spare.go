package hypercube

import "github.com/lanesort/lanesort/internal/machine/scratch"

// A spare is a buffer of pointer-free elements that lasts for one sort. It is borrowed,
// because receiving into fresh pages is several times slower.
type spare[T any] struct {
	frame *scratch.Frame
	buf   []T
}

// take returns n elements of no particular value, good until the next take.
func (s *spare[T]) take(n int) []T {
	if n > len(s.buf) {
		// The headroom keeps each slightly longer step from borrowing again.
		s.buf = scratch.Borrow[T](s.frame, n+n/8)
	}
	return s.buf[:n]
}

// adopt offers storage that the sort has no other use for.
func (s *spare[T]) adopt(buf []T) {
	if len(buf) > len(s.buf) {
		s.buf = buf
	}
}
