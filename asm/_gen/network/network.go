// Package network describes the sorting networks, for every architecture. It decides which
// vectors are compared, shuffled and set aside, and a [Machine] emits the instructions.
//
// The functions here take the vectors of their input from fetch, when each is first used.
// They emit nothing until a vector of the result is asked for, and each may be asked for once.
package network

import (
	"math/bits"
	"slices"
)

// Heights are the sizes of the column networks. Each vector of columns takes the least that
// its tallest fits. Closer steps would lose more to mispredicted branches than they save.
var Heights = []int{8, 12, 16, 20, 24, 32}

// SegmentHeights are those for segments. Meshes and sparse matrices have many of up to four words.
var SegmentHeights = []int{4, 8, 12, 16}

// A Machine is what networks need of an instruction set, whose vectors are of type V.
type Machine[V any] struct {
	Lanes, Registers int
	// Spare registers are kept for constants and the temporaries of one exchange.
	Spare  int
	MinMax func(a, b V) (lo, hi V)
	// XorLanes moves the word in each lane i to lane i^mask.
	XorLanes func(x V, mask int) V
	Shuffles []Shuffle[V]
	// Reserve makes room on the stack for n vectors.
	Reserve func(n int) Stack[V]
}

// A Stack holds the vectors that have no register. A tall network's is its matrix.
type Stack[V any] struct {
	Store func(slot int, x V)
	Load  func(slot int) V
}

// Log2 returns the position of the highest bit of n.
func Log2(n int) int { return bits.Len(uint(n)) - 1 }

// Sort sorts the words of some vectors, a power of two.
func (m Machine[V]) Sort(rows int, fetch func(i int) V) (sorted func(i int) V) {
	f, placeBits := m.RegisterFile(rows), Log2(rows*m.Lanes)
	words := f.matrix(f.newRows(rows, fetch), bitRange(Log2(rows), placeBits))
	f.sortLanes(words.rows)
	var comparisons []step[V]
	for bits := Log2(rows) + 1; bits <= placeBits; bits++ {
		stages := mergeStages[V](bits)
		stages[0].mirror = true
		comparisons = append(comparisons, stages...)
	}
	words.finish(comparisons)
	return words.sorted
}

// SortBitonic is Sort for words that first rise and then fall.
func (m Machine[V]) SortBitonic(rows int, fetch func(i int) V) (sorted func(i int) V) {
	f := m.RegisterFile(rows)
	words := f.matrix(f.newRows(rows, fetch), m.memoryOrder())
	words.finish(mergeStages[V](Log2(rows * m.Lanes)))
	return words.sorted
}

// A Block is some rows of sorted columns, transposed. Its vectors hold Rows words of the
// first column, then as many of the second, and so on.
type Block[V any] struct {
	Rows   int
	Vector func(i int) V
}

// SortColumns sorts down each lane of some vectors, and returns them in blocks from the top.
func (f *RegisterFile[V]) SortColumns(height int, fetch func(i int) V) []Block[V] {
	return f.sortColumns(f.newRows(height, fetch))
}

// SortSegments is SortColumns for columns that come transposed, as they leave. Fetch returns the
// vector with so many rows from the first on, of one column and as many of the next as fit. Pad
// replaces the words of a row that lie past the ends of their columns.
func (f *RegisterFile[V]) SortSegments(height int, fetch func(column, first, rows int) V, pad func(x V, row int) V) []Block[V] {
	rows := f.newRows(height, nil)
	for first := 0; first < height; {
		n, top := f.blockRows(height-first), first
		for i, r := range rows[top : top+n] {
			r.fetch = func() V { return fetch(i*f.Lanes/n, top, n) }
		}
		laneBits := Log2(f.Lanes)
		block := f.matrix(slices.Clone(rows[top:top+n]), bitRange(laneBits, laneBits+Log2(n))+bitRange(0, laneBits-Log2(n)))
		block.finish(nil)
		for i := range n {
			rows[top+i] = block.row(i)
		}
		for i := top; i < top+n; i += 2 {
			f.update(rows[i], rows[i+1], func(a, b V) (V, V) { return pad(a, i), pad(b, i+1) })
		}
		first += n
	}
	return f.sortColumns(rows)
}

// blockRows returns how many of some rows the next Block takes.
func (f *RegisterFile[V]) blockRows(left int) int { return min(1<<Log2(left), f.Lanes) }

func (f *RegisterFile[V]) sortColumns(rows []*row[V]) (blocks []Block[V]) {
	f.sortLanes(rows)
	for len(rows) > 0 {
		n := f.blockRows(len(rows))
		block := f.matrix(rows[:n], bitRange(Log2(n), Log2(n*f.Lanes)))
		block.finish(nil)
		blocks, rows = append(blocks, Block[V]{n, block.sorted}), rows[n:]
	}
	return blocks
}
