package network

import "slices"

// A row is one vector of a network.
type row[V any] struct {
	value   V        // while it is resident
	fetch   func() V // brings it into a register
	hasSlot bool     // on the stack, once it has needed one
	slot    int
}

// An update replaces two rows by a function of them.
type update[V any] struct {
	a, b  *row[V]
	apply func(a, b V) (V, V)
}

// A RegisterFile keeps rows in registers. When there are too many, the one that is
// needed last waits on the stack. To know which that is, it queues the updates
// until a result is asked for.
type RegisterFile[V any] struct {
	Machine[V]
	queue    []update[V]
	resident []*row[V]
	stack    Stack[V]
	slots    int
}

// RegisterFile returns one for up to n rows.
func (m Machine[V]) RegisterFile(n int) *RegisterFile[V] {
	f := &RegisterFile[V]{Machine: m}
	if n > f.capacity() {
		f.stack = m.Reserve(n)
	}
	return f
}

func (f *RegisterFile[V]) capacity() int { return f.Registers - f.Spare }

// newRows returns n rows, each fetched when it is first used. Any before them are
// forgotten.
func (f *RegisterFile[V]) newRows(n int, fetch func(i int) V) []*row[V] {
	f.resident, f.slots = nil, 0
	rows := make([]*row[V], n)
	for i := range rows {
		rows[i] = &row[V]{fetch: func() V { return fetch(i) }}
	}
	return rows
}

func (f *RegisterFile[V]) update(a, b *row[V], apply func(a, b V) (V, V)) {
	f.queue = append(f.queue, update[V]{a, b, apply})
}

// sortLanes sorts down each lane.
func (f *RegisterFile[V]) sortLanes(rows []*row[V]) { f.compare(rows, oddEvenMergeSort(len(rows))) }

func (f *RegisterFile[V]) compare(rows []*row[V], network []comparator) {
	for _, c := range network {
		f.update(rows[c[0]], rows[c[1]], f.MinMax)
	}
}

// result returns a row's final value.
func (f *RegisterFile[V]) result(r *row[V]) V {
	f.flush()
	return f.take(r)
}

// flush emits the queued updates.
func (f *RegisterFile[V]) flush() {
	for len(f.queue) > 0 {
		u := f.queue[0]
		f.queue = f.queue[1:]
		u.a.value, u.b.value = u.apply(f.take(u.a), f.take(u.b))
		f.resident = append(f.resident, u.a, u.b)
		for len(f.resident) > f.capacity() {
			f.spill(slices.MaxFunc(f.resident, func(a, b *row[V]) int { return f.nextUse(a) - f.nextUse(b) }))
		}
	}
}

func (f *RegisterFile[V]) nextUse(r *row[V]) int {
	if i := slices.IndexFunc(f.queue, func(u update[V]) bool { return u.a == r || u.b == r }); i >= 0 {
		return i
	}
	return len(f.queue)
}

// take returns a row's value and gives up its register.
func (f *RegisterFile[V]) take(r *row[V]) V {
	i := slices.Index(f.resident, r)
	if i < 0 {
		return r.fetch()
	}
	f.resident = slices.Delete(f.resident, i, i+1)
	return r.value
}

func (f *RegisterFile[V]) spill(r *row[V]) {
	if !r.hasSlot {
		r.hasSlot, r.slot = true, f.slots
		r.fetch = func() V { return f.stack.Load(r.slot) }
		f.slots++
	}
	f.stack.Store(r.slot, f.take(r))
}
