package datamap

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/schedule"
)

// Localize turns global indices into local ones. An owned index points into the
// caller's part, and any other into a ghost area that follows it, with one slot
// for each distinct index, in ascending order. The schedule's owned array is
// that part, and its wanted array the ghost area.
func (m *Map) Localize(globals []int64) (locals []int, s *schedule.Schedule, err error) {
	all, s, err := m.LocalizeAll(globals)
	if err != nil {
		return nil, nil, err
	}
	return all[0], s, nil
}

// LocalizeAll is [Map.Localize] for several index arrays, which share one
// schedule and its ghost slots.
func (m *Map) LocalizeAll(arrays ...[]int64) (locals [][]int, s *schedule.Schedule, err error) {
	var problem error
	total := 0
	for i, globals := range arrays {
		err := checkRange(globals, m.n)
		if err != nil && len(arrays) > 1 {
			err = fmt.Errorf("%w, in array %d", err, i)
		}
		problem, total = cmp.Or(problem, err), total+len(globals)
	}
	if err := m.open("Localize", problem); err != nil {
		return nil, nil, err
	}

	f := scratch.OpenFrame()
	defer f.Close()
	all := scratch.Make[int](total)
	refs := references{globals: scratch.Borrow[int64](f, total), places: scratch.Borrow[int](f, total)}
	start := 0
	for _, globals := range arrays {
		end := start + len(globals)
		locals = append(locals, all[start:end:end])
		refs.sift(m.distribution, globals, all[start:end], start)
		start = end
	}

	ghosts, slots := distinct.Number(f, refs.globals[:refs.n])
	for i, slot := range slots {
		all[refs.places[i]] = m.owned + slot
	}
	if s, err = m.fetch(f, ghosts); err != nil {
		return nil, nil, err
	}
	return locals, s, nil
}

// references collects the indices that other ranks own, and where they stood.
type references struct {
	globals []int64
	places  []int
	n       int
}

// sift sets the locals of the owned indices, and collects the rest. The first
// has the given place.
func (r *references) sift(d distribution, globals []int64, locals []int, first int) {
	b, contiguous := d.(blocks)
	if !contiguous {
		for i, global := range globals {
			var owned bool
			if locals[i], owned = d.local(global); !owned {
				r.globals[r.n], r.places[r.n] = global, first+i
				r.n++
			}
		}
		return
	}

	// The usual map gets a loop with no call, and no branch to mispredict.
	start, size, n := b.starts[b.rank], uint64(b.starts[b.rank+1]-b.starts[b.rank]), r.n
	for i, global := range globals {
		locals[i], r.globals[n], r.places[n] = int(global-start), global, first+i
		var remote int
		if uint64(global-start) >= size {
			remote = 1
		}
		n += remote
	}
	r.n = n
}
