package network

import "slices"

// A matrix is the rows of a network, and where in the sorted order each of their
// words belongs.
type matrix[V any] struct {
	*RegisterFile[V]
	layout  layout
	rowBits []int // the place bit that each bit of a row's number stands for
	rows    []*row[V]
}

func (f *RegisterFile[V]) matrix(rows []*row[V], l layout) *matrix[V] {
	m := &matrix[V]{RegisterFile: f, layout: l, rows: rows}
	for bit := range Log2(len(rows) * f.Lanes) {
		if !l.holds(bit) {
			m.rowBits = append(m.rowBits, bit)
		}
	}
	return m
}

// A pass is a step, resolved to rows.
type pass[V any] struct {
	rowMask int
	apply   func(a, b V) (V, V)
}

// finish makes the comparisons, and leaves the words in memory order.
func (m *matrix[V]) finish(comparisons []step[V]) {
	m.run(m.schedule(m.layout, Log2(len(m.rows)*m.Lanes), comparisons))
}

// run emits the steps. It gathers as many as touch only rows that fit in
// registers together, and takes each such block of rows through all of them.
func (m *matrix[V]) run(steps []step[V]) {
	var batch []pass[V]
	touched := 0
	for _, s := range steps {
		rowMask := 1 << slices.Index(m.rowBits, s.bit)
		if s.mirror || len(subsets(touched|rowMask)) > m.capacity() {
			m.runBatch(batch, touched)
			batch, touched = nil, 0
		}
		batch = append(batch, pass[V]{rowMask, m.prepare(s)})
		touched |= rowMask
	}
	m.runBatch(batch, touched)
}

func (m *matrix[V]) runBatch(batch []pass[V], touched int) {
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
func (m *matrix[V]) prepare(s step[V]) func(a, b V) (V, V) {
	index := slices.Index(m.rowBits, s.bit)
	if s.shuffle != nil {
		m.rowBits[index] = int(m.layout[s.shuffle.From])
		m.layout = s.shuffle.apply(m.layout, s.bit)
		return func(a, b V) (V, V) { return s.shuffle.Low(a, b), s.shuffle.High(a, b) }
	}
	if !s.mirror {
		return m.MinMax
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
	return func(a, b V) (V, V) { return m.MinMax(a, m.XorLanes(b, laneMask)) }
}

// sorted returns the i-th vector of the result, once the layout is in memory
// order.
func (m *matrix[V]) sorted(i int) V { return m.result(m.row(i)) }

// row returns the row that holds that vector.
func (m *matrix[V]) row(i int) *row[V] {
	place, index := i*m.Lanes, 0
	for j, bit := range m.rowBits {
		index |= place >> bit & 1 << j
	}
	return m.rows[index]
}
