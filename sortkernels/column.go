package sortkernels

import (
	"slices"

	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/raw"
	"github.com/lanesort/lanesort/internal/scratch"
)

// A mover is a column of any type.
type mover interface {
	// stash copies a range of the data to the spare, and restore copies it back.
	stash(from, to int)
	restore(from, to int)
	// scatter appends data[from+i] to the spare at cursors[digits[i]].
	scatter(from int, digits []uint16, cursors []int)
	// gather sets data[from+i] to spare[from + words[i]&mask].
	gather(from int, words []uint64, mask uint64)
	// sift moves the marked elements of a range to its front, stably.
	sift(k *kits, from, to int, marks []uint64)
	// rotate moves the elements from middle on to the front of a range.
	rotate(from, middle, to int)
	reverse(from, to int)
}

// A column is the keys or one payload of a carrying sort. It moves its
// elements in Go, between slices of their own type, so they may hold pointers.
type column[T any] struct {
	data, spare []T
	pool        *scratch.Pool[column[T]]
	pointers    bool
}

func newColumn[T any](data []T) *column[T] {
	pool := scratch.PoolOf[column[T]]()
	c := pool.Get()
	if c.pool == nil {
		c.pool, c.pointers = pool, raw.HasPointers[T]()
	}
	c.data, c.spare = data, scratch.Resize(c.spare, len(data))
	return c
}

func (c *column[T]) release() {
	if c.pointers {
		for part := range slices.Chunk(c.spare, 1<<16) {
			clear(part) // or the pool would keep the caller's objects alive
		}
	}
	c.data = nil
	c.pool.Put(c)
}

func (c *column[T]) stash(from, to int)   { leaf.Move(c.spare[from:], c.data[from:to]) }
func (c *column[T]) restore(from, to int) { leaf.Move(c.data[from:], c.spare[from:to]) }
func (c *column[T]) reverse(from, to int) { slices.Reverse(c.data[from:to]) }

func (c *column[T]) rotate(from, middle, to int) {
	leaf.Move(c.spare[from:], c.data[middle:to])
	leaf.Move(c.data[from+to-middle:], c.data[from:middle])
	c.restore(from, from+to-middle)
}

func (c *column[T]) sift(k *kits, from, to int, marks []uint64) {
	data, spare := c.data[from:to], c.spare[from:to]
	switch size := raw.Size[T](); {
	case c.pointers || raw.Address(data)%8%uintptr(max(size, 1)) != 0 || size != 4 && size != 8:
		leaf.Sift(data, spare, data, marks)
	case size == 4:
		kitOf[uint32](k).leaves.Sift(raw.Slice[uint32](data), raw.Slice[uint32](spare), raw.Slice[uint32](data), marks)
	default:
		kitOf[uint64](k).leaves.Sift(raw.Slice[uint64](data), raw.Slice[uint64](spare), raw.Slice[uint64](data), marks)
	}
	marked := leaf.CountMarks(marks)
	leaf.Move(data[marked:], spare[:len(data)-marked])
}

func (c *column[T]) scatter(from int, digits []uint16, cursors []int) {
	data, spare, i := c.data[from:][:len(digits)], c.spare, 0
	advance := func(digit uint16) int {
		cursors[digit]++
		return cursors[digit] - 1
	}
	// Several cursors advance before any element is stored. Otherwise the CPU
	// may take to waiting for each store's address.
	for ; i+4 <= len(digits); i += 4 {
		d, e := digits[i:i+4:i+4], data[i:i+4:i+4]
		p, q, r, s := advance(d[0]), advance(d[1]), advance(d[2]), advance(d[3])
		spare[p], spare[q], spare[r], spare[s] = e[0], e[1], e[2], e[3]
	}
	for ; i < len(digits); i++ {
		spare[advance(digits[i])] = data[i]
	}
}

func (c *column[T]) gather(from int, words []uint64, mask uint64) {
	data, spare := c.data[from:][:len(words)], c.spare[from:]
	for i, word := range words {
		data[i] = spare[word&mask]
	}
}
