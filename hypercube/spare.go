package hypercube

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// pool keeps buffers from one sort to the next, because receiving into fresh
// pages is several times slower. Words are aligned for any element type.
var pool scratch.Pool[[]uint64]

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
			s.pooled = pool.Get()
		}
		*s.pooled = scratch.Resize(*s.pooled, int(scratch.Size[T](n)/8))
		s.buf = raw.Slice[T]((*s.pooled)[:cap(*s.pooled)])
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
