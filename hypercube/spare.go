package hypercube

import (
	"sync"

	"github.com/lanesort/lanesort/internal/raw"
)

// pool keeps buffers from one sort to the next, because receiving into fresh
// pages is several times slower. Words are aligned for any element type.
var pool = sync.Pool{New: func() any { return new([]uint64) }}

// A spare is a buffer of pointer-free elements that lasts for one sort.
type spare[T any] struct {
	buf    []T
	pooled *[]uint64
}

// take returns n elements of no particular value, good until the next take.
func (s *spare[T]) take(n int) []T {
	switch {
	case n <= len(s.buf):
	case raw.Size[T]() == 0:
		s.buf = make([]T, n)
	default:
		if s.pooled == nil {
			s.pooled = pool.Get().(*[]uint64)
		}
		if words := (n*raw.Size[T]() + 7) / 8; words > len(*s.pooled) {
			// Later steps need about as much, and should not allocate again.
			*s.pooled = make([]uint64, words+words/8)
		}
		s.buf = raw.Slice[T](*s.pooled)
	}
	return s.buf[:n]
}

// adopt offers storage that the sort has no other use for.
func (s *spare[T]) adopt(buf []T) {
	if len(buf) > len(s.buf) {
		s.buf = buf
	}
}

func (s *spare[T]) release() {
	if s.pooled != nil {
		pool.Put(s.pooled)
	}
}
