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

func (c *column[T]) scatter(from int, digits []uint16, cursors []int) {
	data, spare := c.data[from:][:len(digits)], c.spare
	for i, digit := range digits {
		at := cursors[digit]
		spare[at], cursors[digit] = data[i], at+1
	}
}

func (c *column[T]) gather(from int, words []uint64, mask uint64) {
	data, spare := c.data[from:][:len(words)], c.spare[from:]
	for i, word := range words {
		data[i] = spare[word&mask]
	}
}
