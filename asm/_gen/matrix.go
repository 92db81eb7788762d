package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A matrix is the rows of a network. When there are more rows than registers,
// the least recently used wait on the stack.
type matrix struct {
	v        variant
	layout   layout
	rowBits  []int // the place bit that each bit of a row's number stands for
	rows     []*row
	resident []*row // oldest first
	stack    scalar
	spills   int
}

type row struct {
	value vector        // nil unless resident
	fetch func() vector // brings it into a register
	slot  *Mem
}

// spareRegisters are kept for a constant and the temporaries of one step.
const spareRegisters = 5

// matrix returns n rows, each fetched when it is first used.
func (v variant) matrix(n int, l layout, fetch func(i int) vector) *matrix {
	m := &matrix{v: v, layout: l}
	for i := range n {
		m.rows = append(m.rows, &row{fetch: func() vector { return fetch(i) }})
	}
	for bit := range log2(n * v.lanes()) {
		if !l.holds(bit) {
			m.rowBits = append(m.rowBits, bit)
		}
	}
	if n > m.capacity() {
		m.stack = address(AllocLocal((n + 1) * v.vectorBytes).Offset(v.vectorBytes - 1))
		ANDQ(I8(-v.vectorBytes), m.stack)
	}
	return m
}

func (m *matrix) capacity() int { return m.v.registers - spareRegisters }

// take returns a row's value and gives up its register.
func (m *matrix) take(r *row) vector {
	if r.value == nil {
		return r.fetch()
	}
	m.resident = slices.DeleteFunc(m.resident, func(other *row) bool { return other == r })
	return r.value
}

func (m *matrix) put(r *row, value vector) {
	r.value = value
	m.resident = append(m.resident, r)
	if len(m.resident) <= m.capacity() {
		return
	}
	oldest := m.resident[0]
	if oldest.slot == nil {
		oldest.slot = &Mem{Base: m.stack, Disp: m.spills * m.v.vectorBytes}
		oldest.fetch = func() vector { return m.v.load(*oldest.slot) }
		m.spills++
	}
	m.v.move(m.take(oldest), *oldest.slot)
	oldest.value = nil
}

func (m *matrix) update(a, b *row, f func(a, b vector) (vector, vector)) {
	x, y := f(m.take(a), m.take(b))
	m.put(a, x)
	m.put(b, y)
}

// sortColumns is Batcher's odd-even merge sort down each lane.
func (m *matrix) sortColumns(rows []*row) {
	if half := len(rows) / 2; half > 0 {
		m.sortColumns(rows[:half])
		m.sortColumns(rows[half:])
		m.mergeColumns(rows, 0, 1)
	}
}

func (m *matrix) mergeColumns(rows []*row, first, stride int) {
	if 2*stride == len(rows) {
		m.update(rows[first], rows[first+stride], m.v.minMax)
		return
	}
	m.mergeColumns(rows, first, 2*stride)
	m.mergeColumns(rows, first+stride, 2*stride)
	for i := first + stride; i+stride < len(rows); i += 2 * stride {
		m.update(rows[i], rows[i+stride], m.v.minMax)
	}
}

// A pass is a step, resolved to rows.
type pass struct {
	rowMask int
	apply   func(a, b vector) (vector, vector)
}

// run emits the steps. It gathers as many as touch only rows that fit in
// registers together, and takes each such block of rows through all of them.
func (m *matrix) run(steps []step) {
	var batch []pass
	touched := 0
	for _, s := range steps {
		rowMask := 1 << slices.Index(m.rowBits, s.bit)
		if s.mirror || len(subsets(touched|rowMask)) > m.capacity() {
			m.runBatch(batch, touched)
			batch, touched = nil, 0
		}
		batch = append(batch, pass{rowMask, m.prepare(s)})
		touched |= rowMask
	}
	m.runBatch(batch, touched)
}

func (m *matrix) runBatch(batch []pass, touched int) {
	if len(m.rows) <= m.capacity() {
		touched = len(m.rows) - 1 // one block leaves the most work in flight
	}
	for _, block := range subsets((len(m.rows) - 1) &^ touched) {
		for _, p := range batch {
			for _, i := range subsets(touched &^ p.rowMask) {
				m.update(m.rows[block|i], m.rows[block|i|p.rowMask], p.apply)
			}
		}
	}
}

// subsets lists the numbers whose bits all lie in mask.
func subsets(mask int) []int {
	var list []int
	for i := range mask + 1 {
		if i&^mask == 0 {
			list = append(list, i)
		}
	}
	return list
}

// prepare brings the bookkeeping past s, and returns its work on two rows.
func (m *matrix) prepare(s step) func(a, b vector) (vector, vector) {
	index := slices.Index(m.rowBits, s.bit)
	if s.shuffle != nil {
		m.rowBits[index] = int(m.layout[s.shuffle.from])
		m.layout = s.shuffle.apply(m.layout, s.bit)
		return func(a, b vector) (vector, vector) { return s.shuffle.low(a, b), s.shuffle.high(a, b) }
	}
	if !s.mirror {
		return m.v.minMax
	}

	// Reversing a run complements the lower bits of each place. For those
	// that pick rows, renaming the rows is enough.
	rowMask, laneMask := 0, 0
	for i, bit := range m.rowBits {
		if bit < s.bit {
			rowMask |= 1 << i
		}
	}
	for i, bit := range []byte(m.layout) {
		if int(bit) < s.bit {
			laneMask |= 1 << i
		}
	}
	before := slices.Clone(m.rows)
	for i := range m.rows {
		if i>>index&1 == 1 {
			m.rows[i] = before[i^rowMask]
		}
	}
	return func(a, b vector) (vector, vector) { return m.v.minMax(a, m.v.xorLanes(b, laneMask)) }
}

// sorted returns the i-th vector of the result, once the layout is in memory
// order.
func (m *matrix) sorted(i int) vector {
	place, index := i*m.v.lanes(), 0
	for j, bit := range m.rowBits {
		index |= place >> bit & 1 << j
	}
	return m.take(m.rows[index])
}
