package rows

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A mover reorders the elements of one array, its data, by way of a spare.
type mover interface {
	reverse(from, to int)
	// permute is [stage.PermuteInPlace] of all the data.
	permute(order []int)
	// reserve borrows the spare, if there is none yet. The methods below need it.
	reserve(f *scratch.Frame)
	// stash copies a range of the data to the spare, and restore copies it back.
	stash(from, to int)
	restore(from, to int)
	// scatter appends data[from+i] to the spare at cursors[digits[i]].
	scatter(from int, digits []uint16, cursors []int)
	// The gathers set data[from+i] to spare[from + words[i]&mask].
	gather32(from int, words []uint32, mask uint32)
	gather64(from int, words []uint64, mask uint64)
	// sift moves the marked elements of a range to its front, stably.
	sift(from, to int, marks []uint64)
	// rotate moves the elements from middle on to the front of a range.
	rotate(from, middle, to int)
}

// A column is a mover for elements of any type. They move only in Go, between slices
// of their own type, and so may hold pointers.
type column[T any] struct{ data, spare []T }

func (c *column[T]) reserve(f *scratch.Frame) {
	if c.spare == nil {
		c.spare = scratch.Borrow[T](f, len(c.data))
	}
}

func (c *column[T]) reverse(from, to int) { slices.Reverse(c.data[from:to]) }
func (c *column[T]) permute(order []int)  { stage.PermuteInPlace(c.data, order) }
func (c *column[T]) stash(from, to int)   { raw.Move(c.spare[from:], c.data[from:to]) }
func (c *column[T]) restore(from, to int) { raw.Move(c.data[from:], c.spare[from:to]) }

func (c *column[T]) scatter(from int, digits []uint16, cursors []int) {
	stage.Scatter(c.spare, c.data[from:], digits, cursors)
}

func (c *column[T]) gather32(from int, words []uint32, mask uint32) {
	stage.Gather(c.data[from:], c.spare[from:], words, mask)
}

func (c *column[T]) gather64(from int, words []uint64, mask uint64) {
	stage.Gather(c.data[from:], c.spare[from:], words, mask)
}

func (c *column[T]) sift(from, to int, marks []uint64) {
	data, spare := c.data[from:to], c.spare[from:to]
	stage.Sift(data, spare, data, marks)
	marked := stage.CountMarks(marks)
	raw.Move(data[marked:], spare[:len(data)-marked])
}

func (c *column[T]) rotate(from, middle, to int) {
	rotate(c.data[from:to], middle-from, c.spare[from:])
}

func rotate[T any](data []T, middle int, spare []T) {
	moved := len(data) - middle
	if moved == 0 {
		return
	}
	raw.Move(spare, data[middle:])
	raw.Move(data[moved:], data[:middle])
	raw.Move(data, spare[:moved])
}

type pooledMover interface {
	mover
	release()
}

type pooledColumn[T any] struct {
	column[T]
	pool *scratch.Pool[pooledColumn[T]]
}

func (c *pooledColumn[T]) release() {
	c.column = column[T]{}
	c.pool.Put(c)
}

// A wordColumn is a column that the stages can move.
type wordColumn[W order.Word] struct {
	column[W]
	stages *stage.Table[W]
}

func (c *wordColumn[W]) reserve(f *scratch.Frame) {
	if c.spare == nil {
		c.spare = scratch.Numbers[W](f, len(c.data))
	}
}

func (c *wordColumn[W]) gather32(from int, words []uint32, mask uint32) {
	stage.GatherWords(c.stages, c.data[from:], c.spare[from:], words, mask)
}

func (c *wordColumn[W]) gather64(from int, words []uint64, mask uint64) {
	stage.GatherWords(c.stages, c.data[from:], c.spare[from:], words, mask)
}

func (c *wordColumn[W]) reverse(from, to int) { reverseWords(c.stages, c.data[from:to]) }

func reverseWords[W order.Word](stages *stage.Table[W], words []W) {
	const worthVectors = 64
	if len(words) < worthVectors {
		slices.Reverse(words)
	} else {
		stages.Reverse(words)
	}
}

func (c *wordColumn[W]) scatter(from int, digits []uint16, cursors []int) {
	c.stages.Scatter(c.spare, c.data[from:], digits, cursors)
}

func (c *wordColumn[W]) sift(from, to int, marks []uint64) {
	siftWords(c.stages, c.data[from:to], c.spare[from:to], marks)
}

func siftWords[W order.Word](stages *stage.Table[W], data, spare []W, marks []uint64) {
	marked := stages.Sift(data, spare, data, marks)
	raw.Move(data[marked:], spare[:len(data)-marked])
}
