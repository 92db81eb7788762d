package network

import "fmt"

// Control is what the loops of a tall network need of an instruction set. A P is a general
// register, which holds an address or a count. Labels are names, of which no two are alike.
type Control[V, P any] interface {
	// These return a new register.

	Number(n int) P
	Copy(p P) P
	Offset(p P, bytes int) P
	// Index returns p + i*scale.
	Index(p, i P, scale int) P
	// Steps returns how many steps, a power of two bytes each, lie between two addresses.
	Steps(from, to P, stepBytes int) P

	// These change p.

	Set(p, value P)
	Advance(p P, bytes int)
	Double(p P)
	Limit(p, most P)

	Label(name string)
	Jump(label string)
	JumpIfBelow(label string, p, end P)
	JumpIfIs(label string, p P, n int)
	// CountUpTo adds one to p, and jumps if that is less than n.
	CountUpTo(label string, p P, n int)

	// Rows returns the rows that lie at the offsets from registers that place gives.
	Rows(place func(row int) (p P, offset int)) Stack[V]
}

// A Tall emits the loops of a tall network.
type Tall[V, P any] struct {
	Control[V, P]
	TallShape
	Machine     Machine[V]
	VectorBytes int
	TurnRows    int // so many in each turn of a loop hide the cost of the loop itself
	Start, End  P   // of the matrix
}

// Sort leaves the words of the matrix in column order, for the Transpose of its result.
func (t Tall[V, P]) Sort() Lanes[V] {
	lanes := t.Machine.LaneMerges()
	t.eachBlock("sortBlock", t.Start, t.End, t.Machine.SortRows)
	t.mergeBlocks()
	t.mergeLanes(lanes.Merges)
	return lanes
}

// BlockBytes returns the size of a block.
func (t Tall[V, P]) BlockBytes() int { return t.BlockRows * t.VectorBytes }

// RowsFrom returns the rows that start at an offset from p, and lie a stride apart.
func (t Tall[V, P]) RowsFrom(p P, offset, strideBytes int) Stack[V] {
	return t.Rows(func(row int) (P, int) { return p, offset + row*strideBytes })
}

// Loop calls body with each address from one up to another, of which there is at least one.
func (t Tall[V, P]) Loop(name string, from, to P, stepBytes int, body func(p P)) {
	p := t.Copy(from)
	t.Label(name)
	body(p)
	t.Advance(p, stepBytes)
	t.JumpIfBelow(name, p, to)
}

// eachRow is a Loop over rows, of which it takes so many in a turn. A second address, if it is
// given, moves back as far as the first moves on.
func (t Tall[V, P]) eachRow(name string, from, to P, turnRows int, body func(p P, offset int), mirrored ...P) {
	turnBytes := turnRows * t.VectorBytes
	t.Loop(name, from, to, turnBytes, func(p P) {
		for offset := 0; offset < turnBytes; offset += t.VectorBytes {
			body(p, offset)
		}
		for _, back := range mirrored {
			t.Advance(back, -turnBytes)
		}
	})
}

func (t Tall[V, P]) eachBlock(name string, from, to P, pass func(n int, memory Stack[V])) {
	t.Loop(name, from, to, t.BlockBytes(), func(block P) { pass(t.BlockRows, t.RowsFrom(block, 0, t.VectorBytes)) })
}

// switchOn runs the body for the one of some values that x has.
func (t Tall[V, P]) switchOn(name string, x P, values []int, body func(name string, value int)) {
	label := func(value int) string { return fmt.Sprint(name, value) }
	for _, value := range values[1:] {
		t.JumpIfIs(label(value), x, value)
	}
	for _, value := range values {
		t.Label(label(value))
		body(label(value)+"Loop", value)
		t.Jump(name + "Done")
	}
	t.Label(name + "Done")
}

// rowsPerTurn returns how many rows of each of some blocks one turn of a loop takes.
func (t Tall[V, P]) rowsPerTurn(blocks int) int { return max(t.TurnRows/(2*FirstRun(blocks)), 1) }

// mergeBlocks merges runs of blocks, two by two, until there is one.
func (t Tall[V, P]) mergeBlocks() {
	runBytes := t.Number(t.BlockBytes())
	t.Label("mergeLevel")
	first := t.Copy(t.Start)

	t.Label("mergeRuns")
	last := t.Index(first, runBytes, 2)
	t.Limit(last, t.End)
	mirrored, firstEnd := t.Offset(first, t.BlockBytes()-t.VectorBytes), t.Offset(first, t.BlockBytes())
	t.switchOn("merge", t.Steps(first, last, t.BlockBytes()), t.RunBlocks(), func(name string, blocks int) {
		t.eachRow(name, first, firstEnd, t.rowsPerTurn(blocks), func(row P, offset int) {
			t.Machine.MergeRows(blocks, t.Rows(func(block int) (P, int) {
				if block < FirstRun(blocks) {
					return row, block*t.BlockBytes() + offset
				}
				return mirrored, block*t.BlockBytes() - offset
			}))
		}, mirrored)
	})
	t.eachBlock("cleanRun", first, last, t.Machine.CleanRows)

	jumpIfSecondRun := func(label string) { t.JumpIfBelow(label, t.Index(first, runBytes, 1), t.End) }
	t.Set(first, last)
	jumpIfSecondRun("mergeRuns")
	t.Set(first, t.Start)
	t.Double(runBytes)
	jumpIfSecondRun("mergeLevel")
}

// mergeLanes merges runs of columns, two by two, until there is one.
func (t Tall[V, P]) mergeLanes(merges []LaneMerge[V]) {
	var levels []int
	for level := range merges {
		levels = append(levels, level)
	}
	level, blocks, firstEnd := t.Number(0), t.Steps(t.Start, t.End, t.BlockBytes()), t.Offset(t.Start, t.BlockBytes())

	t.Label("laneLevel")
	mirrored := t.Copy(t.End)
	t.switchOn("lanes", level, levels, func(name string, level int) {
		t.eachRow(name, t.Start, mirrored, min(t.TurnRows, t.BlockRows)/2, func(row P, offset int) {
			upper, lower := t.RowsFrom(row, offset, 0), t.RowsFrom(mirrored, -t.VectorBytes-offset, 0)
			a, b := merges[level](upper.Load(0), lower.Load(0))
			upper.Store(0, a)
			lower.Store(0, b)
		}, mirrored)
	})
	t.switchOn("across", blocks, t.Blocks, func(name string, blocks int) {
		t.eachRow(name, t.Start, firstEnd, t.rowsPerTurn(blocks), func(row P, offset int) {
			t.Machine.CleanRows(blocks, t.RowsFrom(row, offset, t.BlockBytes()))
		})
	})
	t.eachBlock("cleanBlock", t.Start, t.End, t.Machine.CleanRows)
	t.CountUpTo("laneLevel", level, len(merges))
}
