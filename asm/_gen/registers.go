package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A row is one vector of a network.
type row struct {
	value vector        // nil unless it is in a register
	fetch func() vector // brings it into one
	slot  *Mem          // its place on the stack, once it has needed one
}

// An update replaces two rows by a function of them.
type update struct {
	a, b  *row
	apply func(a, b vector) (vector, vector)
}

// A registerFile keeps rows in registers. When there are too many, the one that is
// needed last waits on the stack. To know which that is, it queues the updates
// until a result is asked for.
type registerFile struct {
	v        variant
	queue    []update
	resident []*row
	stack    Mem
	slots    int
}

// spareRegisters are kept for a constant and the temporaries of one update.
const spareRegisters = 5

// registerFile returns one for up to n rows.
func (v variant) registerFile(n int) *registerFile {
	f := &registerFile{v: v}
	if n > f.capacity() {
		f.stack = v.locals(n)
	}
	return f
}

func (f *registerFile) capacity() int { return f.v.registers - spareRegisters }

// newRows returns n rows, each fetched when it is first used. Any before them are
// forgotten.
func (f *registerFile) newRows(n int, fetch func(i int) vector) []*row {
	f.resident, f.slots = nil, 0
	rows := make([]*row, n)
	for i := range rows {
		rows[i] = &row{fetch: func() vector { return fetch(i) }}
	}
	return rows
}

func (f *registerFile) update(a, b *row, apply func(a, b vector) (vector, vector)) {
	f.queue = append(f.queue, update{a, b, apply})
}

// sortColumns sorts down each lane.
func (f *registerFile) sortColumns(rows []*row) {
	for _, c := range oddEvenMergeSort(len(rows)) {
		f.update(rows[c[0]], rows[c[1]], f.v.minMax)
	}
}

// result emits the queued updates, and returns a row's final value.
func (f *registerFile) result(r *row) vector {
	for len(f.queue) > 0 {
		u := f.queue[0]
		f.queue = f.queue[1:]
		u.a.value, u.b.value = u.apply(f.take(u.a), f.take(u.b))
		f.resident = append(f.resident, u.a, u.b)
		for len(f.resident) > f.capacity() {
			f.spill(slices.MaxFunc(f.resident, func(a, b *row) int { return f.nextUse(a) - f.nextUse(b) }))
		}
	}
	return f.take(r)
}

func (f *registerFile) nextUse(r *row) int {
	if i := slices.IndexFunc(f.queue, func(u update) bool { return u.a == r || u.b == r }); i >= 0 {
		return i
	}
	return len(f.queue)
}

// take returns a row's value and gives up its register.
func (f *registerFile) take(r *row) vector {
	if r.value == nil {
		return r.fetch()
	}
	f.resident = slices.DeleteFunc(f.resident, func(other *row) bool { return other == r })
	return r.value
}

func (f *registerFile) spill(r *row) {
	if r.slot == nil {
		r.slot = new(f.stack.Offset(f.slots * f.v.vectorBytes))
		r.fetch = func() vector { return f.v.load(*r.slot) }
		f.slots++
	}
	f.v.move(f.take(r), *r.slot)
	r.value = nil
}

// locals returns room on the stack for n aligned vectors.
func (v variant) locals(n int) Mem {
	start := address(AllocLocal((n + 1) * v.vectorBytes).Offset(v.vectorBytes - 1))
	ANDQ(I8(-v.vectorBytes), start)
	return Mem{Base: start}
}
