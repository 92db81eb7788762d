package network

import "slices"

// A tall network sorts more vectors than there are registers. They are the rows of a matrix
// in memory, in blocks that do fit. The words end up in column order, with the least in
// the first lane, so that nearly every comparison is between whole rows, with no shuffle.
//
//  1. SortRows sorts the columns of each block.
//  2. MergeRows and CleanRows join runs of blocks, until the columns are sorted.
//  3. Each of LaneMerges, with CleanRows across and within the blocks, joins runs of columns.
//  4. Transpose puts the words in memory order.
//
// This file has one turn of each pass. A [Tall] has the loops around them.

// A TallShape is the sizes that one tall network comes in.
type TallShape struct {
	BlockRows int
	Blocks    []int // how many there may be
}

// TallShapes leave at most a third of a matrix empty, and from 32 rows up a fifth. The greatest
// matrix of the widest vectors, with its result, fills a first-level cache.
var TallShapes = []TallShape{
	{8, []int{3, 4, 5, 6, 7, 8}},
	{16, []int{5, 6, 7, 8, 10, 12, 14, 16}},
}

// MostRows returns the height of the greatest matrix.
func (s TallShape) MostRows() int { return s.BlockRows * slices.Max(s.Blocks) }

// BlocksAbove returns the least number of blocks that there may be, of those above full.
func (s TallShape) BlocksAbove(full int) int {
	i, _ := slices.BinarySearch(s.Blocks, full+1)
	return s.Blocks[i]
}

// RunBlocks returns how many blocks a merge of two runs can involve.
func (s TallShape) RunBlocks() []int {
	counts := slices.Concat([]int{2, 3, 4}, s.Blocks)
	slices.Sort(counts)
	return slices.Compact(counts)
}

// inPlace returns n rows that live in memory, and go back there when they lose their register.
func (m Machine[V]) inPlace(n int, memory Stack[V]) (*RegisterFile[V], []*row[V]) {
	f := &RegisterFile[V]{Machine: m, stack: memory}
	rows := f.newRows(n, memory.Load)
	for i, r := range rows {
		r.hasSlot, r.slot = true, i
	}
	return f, rows
}

// apply takes n rows of memory through a network.
func (m Machine[V]) apply(network []comparator, n int, memory Stack[V]) {
	f, rows := m.inPlace(n, memory)
	f.compare(rows, network)
	f.flush()
	for len(f.resident) > 0 {
		f.spill(f.resident[0])
	}
}

// SortRows sorts down each lane of n rows.
func (m Machine[V]) SortRows(n int, memory Stack[V]) { m.apply(oddEvenMergeSort(n), n, memory) }

// CleanRows is SortRows for lanes that are bitonic.
func (m Machine[V]) CleanRows(n int, memory Stack[V]) { m.apply(bitonicClean(0, n), n, memory) }

// MergeRows is the part of a merge of two runs that goes across their n blocks. It takes one
// row of each. The first run has FirstRun(n) blocks, and the second run's rows lie as far
// from the end of their blocks as the first's do from the start. It leaves each block bitonic.
func (m Machine[V]) MergeRows(n int, memory Stack[V]) { m.apply(bitonicMerge(n), n, memory) }

// FirstRun returns the greatest power of two below n.
func FirstRun(n int) int { return 1 << Log2(n-1) }

// A LaneMerge is the part of a merge of two runs of columns that goes across lanes. It takes a
// row and the one that is as far from the other end, and leaves each column bitonic.
type LaneMerge[V any] func(a, b V) (V, V)

// Lanes is the merges that sort a matrix whose columns are sorted, and where they leave those.
type Lanes[V any] struct {
	Merges []LaneMerge[V]

	machine Machine[V]
	layout  layout // the bits of a column's number
}

// LaneMerges plans the merges. No shuffle is spent on putting a column back in its lane.
func (m Machine[V]) LaneMerges() Lanes[V] {
	lanes := Lanes[V]{machine: m, layout: m.memoryOrder()}
	for bit := range Log2(m.Lanes) {
		lanes.addMerge(bit)
	}
	return lanes
}

// addMerge joins the runs of columns whose numbers differ first in the given bit.
func (l *Lanes[V]) addMerge(top int) {
	m, mirror := l.machine, 0
	for i, bit := range []byte(l.layout) {
		if int(bit) <= top {
			mirror |= 1 << i
		}
	}
	steps := []LaneMerge[V]{func(a, b V) (V, V) { return m.MinMax(a, m.XorLanes(b, mirror)) }}

	// Now the top bit picks the vector, and its lane bit tells from which of the two rows a word
	// is. In the greater vector that is the wrong way round, which only turns columns upside down.
	whichRow, outside := Log2(m.Lanes), top
	bits := []byte(l.layout)
	bits[slices.Index(bits, byte(top))] = byte(whichRow)
	l.layout = layout(bits)
	bringOut := func(bit int) {
		for _, s := range m.shufflesToFree(l.layout, outside, bit) {
			l.layout, outside = s.apply(l.layout, outside), int(l.layout[s.From])
			steps = append(steps, func(a, b V) (V, V) { return s.Low(a, b), s.High(a, b) })
		}
	}
	for bit := top - 1; bit >= 0; bit-- {
		bringOut(bit)
		steps = append(steps, m.MinMax)
	}
	bringOut(whichRow)

	l.Merges = append(l.Merges, func(a, b V) (V, V) {
		for _, step := range steps {
			a, b = step(a, b)
		}
		return a, b
	})
}

// shufflesToFree returns the fewest shuffles of two vectors after which a bit picks the vector.
func (m Machine[V]) shufflesToFree(start layout, outside, wanted int) []Shuffle[V] {
	type path struct {
		layout   layout
		outside  int
		shuffles []Shuffle[V]
	}
	for queue := []path{{start, outside, nil}}; ; queue = queue[1:] {
		p := queue[0]
		if p.outside == wanted {
			return p.shuffles
		}
		for _, s := range m.Shuffles {
			queue = append(queue, path{s.apply(p.layout, p.outside), int(p.layout[s.From]), append(slices.Clip(p.shuffles), s)})
		}
	}
}

// Transpose transposes n rows that the merges have sorted. N is a power of two, and no more
// than the lanes. It spoils the rows.
func (l Lanes[V]) Transpose(n int, memory Stack[V]) Block[V] {
	places := []byte(l.layout)
	for i := range places {
		places[i] += byte(Log2(n))
	}
	f, rows := l.machine.inPlace(n, memory)
	block := f.matrix(rows, layout(places))
	block.finish(nil)
	return Block[V]{n, block.sorted}
}
