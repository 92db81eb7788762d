package scratch

import "github.com/lanesort/lanesort/internal/machine/raw"

// A Frame lends the temporary arrays of one piece of work, whose sizes are not
// known beforehand. A nil Frame allocates them for good.
type Frame struct {
	idle, lent [][]uint64 // words are aligned for any element type
}

var frames Pool[Frame]

// OpenFrame returns a frame that has lent nothing.
func OpenFrame() *Frame { return frames.Get() }

// Close takes back all that f has lent.
func (f *Frame) Close() {
	f.idle, f.lent = append(f.idle, f.lent...), f.lent[:0]
	frames.Put(f)
}

// Borrow returns n elements of unspecified value. T must have a size, and no pointers.
func Borrow[T any](f *Frame, n int) []T {
	if f == nil || n == 0 {
		return make([]T, n)
	}
	words := int(Size[T](n) / 8)
	buf := Resize(f.takeIdle(words), words)
	f.lent = append(f.lent, buf)
	return raw.Slice[T](buf)[:n:n]
}

// takeIdle removes and returns the smallest idle buffer that has room. Failing
// that it is the largest, which is then replaced, so that they do not pile up.
func (f *Frame) takeIdle(words int) (buf []uint64) {
	if len(f.idle) == 0 {
		return nil
	}
	best := 0
	for i, other := range f.idle {
		if size := cap(f.idle[best]); size < words && cap(other) > size || words <= cap(other) && cap(other) < size {
			best = i
		}
	}
	last := len(f.idle) - 1
	buf, f.idle[best], f.idle[last] = f.idle[best], f.idle[last], nil
	f.idle = f.idle[:last]
	return buf
}
