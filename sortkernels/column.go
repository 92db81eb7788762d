package sortkernels

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
)

// A mover is a column of any type.
type mover interface {
	reverse(from, to int)
	// reserve allocates the spare, which the methods below it need.
	reserve()
	// stash copies a range of the data to the spare, and restore copies it back.
	stash(from, to int)
	restore(from, to int)
	// scatter appends data[from+i] to the spare at cursors[digits[i]].
	scatter(k *kits, from int, digits []uint16, cursors []int)
	// gather sets data[from+i] to spare[from + words[i]&mask].
	gather(from int, words []uint64, mask uint64)
	// sift moves the marked elements of a range to its front, stably.
	sift(k *kits, from, to int, marks []uint64)
	// rotate moves the elements from middle on to the front of a range.
	rotate(from, middle, to int)
}

// A column is the keys or one payload of a carrying sort. Elements that
// hold pointers move only in Go, between slices of their own type.
type column[T any] struct {
	data, spare []T
	pool        *scratch.Pool[column[T]]
	pointers    bool
}

func newColumn[T any](data []T) *column[T] {
	raw.AnnounceWrite(data)
	pool := scratch.PoolOf[column[T]]()
	c := pool.Get()
	if c.pool == nil {
		c.pool, c.pointers = pool, raw.HasPointers[T]()
	}
	c.data, c.spare = data, c.spare[:0]
	return c
}

func (c *column[T]) release() {
	if c.pointers {
		leaf.Clear(c.spare) // or the pool would keep the caller's objects alive
	}
	c.data = nil
	c.pool.Put(c)
}

func (c *column[T]) reserve()             { c.spare = scratch.Resize(c.spare, len(c.data)) }
func (c *column[T]) stash(from, to int)   { leaf.Move(c.spare[from:], c.data[from:to]) }
func (c *column[T]) restore(from, to int) { leaf.Move(c.data[from:], c.spare[from:to]) }
func (c *column[T]) reverse(from, to int) { slices.Reverse(c.data[from:to]) }

func (c *column[T]) rotate(from, middle, to int) {
	leaf.Move(c.spare[from:], c.data[middle:to])
	leaf.Move(c.data[from+to-middle:], c.data[from:middle])
	c.restore(from, from+to-middle)
}

// wordSize returns 4 or 8 if the leaves for words of that size can move c.
func (c *column[T]) wordSize() int {
	size := raw.Size[T]()
	if c.pointers || size == 0 || (raw.Address(c.data)|raw.Address(c.spare))%uintptr(size) != 0 {
		return 0
	}
	return size
}

func (c *column[T]) sift(k *kits, from, to int, marks []uint64) {
	data, spare := c.data[from:to], c.spare[from:to]
	switch c.wordSize() {
	case 4:
		k.leaves32.Sift(raw.Slice[uint32](data), raw.Slice[uint32](spare), raw.Slice[uint32](data), marks)
	case 8:
		k.leaves64.Sift(raw.Slice[uint64](data), raw.Slice[uint64](spare), raw.Slice[uint64](data), marks)
	default:
		leaf.Sift(data, spare, data, marks)
	}
	marked := leaf.CountMarks(marks)
	leaf.Move(data[marked:], spare[:len(data)-marked])
}

func (c *column[T]) scatter(k *kits, from int, digits []uint16, cursors []int) {
	switch data := c.data[from:]; c.wordSize() {
	case 4:
		k.leaves32.ScatterBy(raw.Slice[uint32](c.spare), raw.Slice[uint32](data), digits, cursors)
	case 8:
		k.leaves64.ScatterBy(raw.Slice[uint64](c.spare), raw.Slice[uint64](data), digits, cursors)
	default:
		leaf.ScatterBy(c.spare, data, digits, cursors)
	}
}

func (c *column[T]) gather(from int, words []uint64, mask uint64) {
	data, spare := c.data[from:][:len(words)], c.spare[from:]
	for ; len(words) >= 4 && len(data) >= 4; words, data = words[4:], data[4:] {
		data[0], data[1], data[2], data[3] = spare[words[0]&mask], spare[words[1]&mask], spare[words[2]&mask], spare[words[3]&mask]
	}
	for i, word := range words {
		data[i] = spare[word&mask]
	}
}
