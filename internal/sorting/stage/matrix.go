package stage

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Matrix holds one bucket in each column, and is stored by rows. A vector then
// holds one word from each of several buckets, and a sorting network over the rows
// sorts them all at once, with no shuffle.
//
// A column fills from the last row to the first. So a scatter learns that one is
// full from the sign of its cursor.
type Matrix[W order.Word] struct {
	cells   []W      // MaxHeight rows, and a word that takes what is spilled
	cursors []uint32 // the cell that each column filled last
	stride  int
	tail    []W // where the last columns are sorted, since Columns writes too much
}

// MaxHeight is the number of rows, and of the vector registers of the best targets.
const MaxHeight = 32

// lineWords is how many words fill a cache line, and the widest vector.
func lineWords[W order.Word]() int { return 64 / raw.Size[W]() }

// strideFor is an odd number of cache lines, which keeps the rows from sharing
// cache sets.
func strideFor[W order.Word](columns int) int {
	line := lineWords[W]()
	return ((columns+line-1)/line | 1) * line
}

// tailWords is room for a vector of full columns, what the columns after them
// hold, and what Columns writes beyond that.
func tailWords[W order.Word]() int { return (lineWords[W]() + 2) * MaxHeight }

// MatrixSize returns the scratch that NewMatrix takes.
func MatrixSize[W order.Word](columns int) int64 {
	stride := strideFor[W](columns)
	return scratch.Size[W](MaxHeight*stride+1) + scratch.Size[uint32](stride) + scratch.Size[W](tailWords[W]())
}

// NewMatrix returns an empty matrix of at most MaxBuckets columns.
func NewMatrix[W order.Word](f *scratch.Frame, columns int) Matrix[W] {
	line, stride := lineWords[W](), strideFor[W](columns)
	m := Matrix[W]{
		cells:   scratch.Numbers[W](f, MaxHeight*stride+1),
		cursors: scratch.Numbers[uint32](f, (columns+line-1)/line*line),
		tail:    scratch.Numbers[W](f, tailWords[W]()),
		stride:  stride,
	}
	cell := uint32(MaxHeight * stride)
	for c := m.cursors; len(c) >= 4; c, cell = c[4:], cell+4 {
		c[0], c[1], c[2], c[3] = cell, cell+1, cell+2, cell+3
	}
	return m
}

// ScatterColumns adds no more than ChunkWords to m. What the full columns cannot
// take goes to spill, which is as long as src. It returns how many words that was,
// and prefetches as much of next as it has read.
func (t *Table[W]) ScatterColumns(m *Matrix[W], src []W, digits []uint16, spill, next []W) (spilled int) {
	return t.wide.ScatterColumns(m.cells, src, digits[:len(src)], m.cursors, m.stride, spill[:len(src)], next)
}

// The bits of the least normal float64, and the span from there to the greatest.
const (
	leastNormal = 1 << 52
	normalSpan  = math.MaxInt64 - 2*leastNormal
)

// SortColumns fills dst with the words of m, which lie from lo to hi, in order.
func (t *Table[W]) SortColumns(dst []W, m *Matrix[W], lo, hi W) {
	columns, bias := t.wide.Columns, W(0)
	if t.wide.FloatColumns != nil && uint64(hi-lo) <= normalSpan {
		columns, bias = t.wide.FloatColumns, W(leastNormal-uint64(lo))
	}

	// Each word has moved a cursor by the stride.
	cut, moved, empty := len(m.cursors), uint32(0), uint32(MaxHeight*m.stride)
	for cut > 0 && (moved < empty || cut&(t.wide.Lanes-1) != 0) {
		cut--
		moved += empty + uint32(cut) - m.cursors[cut]
	}
	tail := int(moved / uint32(m.stride))
	if cut > 0 {
		columns(dst, m.cells, m.cursors[:cut], m.stride, bias)
	}
	columns(m.tail, m.cells[cut:], m.cursors[cut:], m.stride, bias)
	copy(dst[len(dst)-tail:], m.tail)
}
