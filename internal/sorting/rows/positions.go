package rows

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A positionColumn is the mover of an argsort. Before the first pass each element
// would be its own index, so it reads none and needs no spare. After that pass, its
// rows are sorted by fetching their keys.
type positionColumn []int

// number writes the positions of rows that have not moved.
func (c positionColumn) number() {
	for i := range c {
		c[i] = i
	}
}

func (positionColumn) reserve(*scratch.Frame) {}
func (positionColumn) permute([]int)          {} // the order has been written here
func (positionColumn) stash(_, _ int)         {}
func (positionColumn) restore(_, _ int)       {}

func (c positionColumn) reverse(from, to int) { slices.Reverse(c[from:to]) }

func (c positionColumn) scatter(from int, digits []uint16, cursors []int) {
	for i, digit := range digits {
		at := cursors[digit]
		c[at], cursors[digit] = from+i, at+1
	}
}

func (c positionColumn) gather32(_ int, words []uint32, mask uint32) { unpack(c, words, mask) }
func (c positionColumn) gather64(_ int, words []uint64, mask uint64) { unpack(c, words, mask) }

func unpack[P stage.Packed](positions []int, words []P, mask P) {
	positions = positions[:len(words)]
	for i, word := range words {
		positions[i] = int(word & mask)
	}
}

func (c positionColumn) sift(_, _ int, marks []uint64) {
	front, back := 0, stage.CountMarks(marks)
	for i := range c {
		// Arithmetic, because a branch on the mark might be a coin toss.
		marked := int(marks[i>>6] >> (i & 63) & 1)
		c[back+(front-back)&-marked] = i
		front, back = front+marked, back+1-marked
	}
}

func (c positionColumn) rotate(from, middle, to int) {
	if middle < to {
		c.reverse(from, middle)
		c.reverse(middle, to)
		c.reverse(from, to)
	}
}
