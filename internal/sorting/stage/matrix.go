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
// full from the borrow of the subtraction that moves its cursor.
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
		cells:   scratch.Borrow[W](f, MaxHeight*stride+1),
		cursors: scratch.Borrow[uint32](f, (columns+line-1)/line*line),
		tail:    scratch.Borrow[W](f, tailWords[W]()),
		stride:  stride,
	}
	for column := range m.cursors {
		m.cursors[column] = uint32(MaxHeight*stride + column)
	}
	return m
}

func height(cursor uint32, stride int) int { return MaxHeight - int(cursor/uint32(stride)) }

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

	cut, tail := len(m.cursors), 0
	for cut > 0 && (tail < MaxHeight || cut&(t.wide.Lanes-1) != 0) {
		cut--
		tail += height(m.cursors[cut], m.stride)
	}
	if cut > 0 {
		columns(dst, m.cells, m.cursors[:cut], m.stride, bias)
	}
	columns(m.tail, m.cells[cut:], m.cursors[cut:], m.stride, bias)
	copy(dst[len(dst)-tail:], m.tail)
}
