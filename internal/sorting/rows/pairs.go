package rows

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A pairColumn moves the keys and a payload of the same size as one. In its spare
// they lie side by side, so a scatter keeps half as many streams going, and a gather
// finds both in one cache line.
type pairColumn[W order.Word] struct {
	stages        *stage.Table[W]
	keys, payload []W
	spare         [][2]W
}

func (c *pairColumn[W]) reserve(f *scratch.Frame) {
	if c.spare == nil {
		c.spare = scratch.Borrow[[2]W](f, len(c.keys))
	}
}

func (c *pairColumn[W]) reverse(from, to int) {
	reverseWords(c.stages, c.keys[from:to])
	reverseWords(c.stages, c.payload[from:to])
}

func (c *pairColumn[W]) stash(from, to int) {
	keys, payload, spare := c.keys[from:to], c.payload[from:to], c.spare[from:to]
	for i := range spare {
		spare[i] = [2]W{keys[i], payload[i]}
	}
}

func (c *pairColumn[W]) restore(from, to int) {
	c.stages.Unzip(c.keys[from:], c.payload[from:], c.spare[from:to])
}

func (c *pairColumn[W]) scatter(from int, digits []uint16, cursors []int) {
	c.stages.ScatterPairs(c.spare, c.keys[from:], c.payload[from:], digits, cursors)
}

func (c *pairColumn[W]) gather32(from int, words []uint32, mask uint32) {
	stage.GatherPairs(c.stages, c.keys[from:], c.payload[from:], c.spare[from:], words, mask)
}

func (c *pairColumn[W]) gather64(from int, words []uint64, mask uint64) {
	stage.GatherPairs(c.stages, c.keys[from:], c.payload[from:], c.spare[from:], words, mask)
}

// room returns a range of the spare, as plain words.
func (c *pairColumn[W]) room(from, to int) []W { return raw.View[W](c.spare[from:to]) }

func (c *pairColumn[W]) sift(from, to int, marks []uint64) {
	siftWords(c.stages, c.keys[from:to], c.room(from, to), marks)
	siftWords(c.stages, c.payload[from:to], c.room(from, to), marks)
}

func (c *pairColumn[W]) rotate(from, middle, to int) {
	rotate(c.keys[from:to], middle-from, c.room(from, to))
	rotate(c.payload[from:to], middle-from, c.room(from, to))
}

func (c *pairColumn[W]) permute(order []int) {
	stage.PermuteInPlace(c.keys, order)
	stage.PermuteInPlace(c.payload, order)
}
