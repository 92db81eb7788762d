package datamap

import (
	"fmt"
	"slices"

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
	if err := m.open("Localize", m.checkArrays(arrays)); err != nil {
		return nil, nil, err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	locals, ghosts := m.number(f, arrays)
	if s, err = m.fetch(f, ghosts); err != nil {
		return nil, nil, err
	}
	return locals, s, nil
}

// Ghosts returns the global index of each slot in the ghost area that [Map.LocalizeAll]
// makes for these arrays, or [Map.Localize] for one. It sends no message, and is not
// collective. It panics if an index is out of range.
func (m *Map) Ghosts(arrays ...[]int64) []int64 {
	if err := m.checkArrays(arrays); err != nil {
		panic(err.Error())
	}
	f := scratch.OpenFrame()
	defer f.Close()
	_, ghosts := m.number(f, arrays)
	return slices.Clone(ghosts)
}

// missing is the index of no element.
const missing = -1

// AllowMissing returns a view of m whose Localize, LocalizeAll and Ghosts pass over the
// index -1, which meshes often have for a neighbour that is not there. Its local index
// is -1 too, and it gets no ghost. The view sends no message, and any rank may use it
// where others use m.
func (m *Map) AllowMissing() *Map {
	view := *m
	view.allowsMissing = true
	return &view
}

func (m *Map) checkArrays(arrays [][]int64) error {
	var least int64
	if m.allowsMissing {
		least = missing
	}
	for i, globals := range arrays {
		if err := checkRange(globals, least, m.n); err != nil && len(arrays) > 1 {
			return fmt.Errorf("%w, in array %d", err, i)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// number returns the local form of each array, and the ghosts, which f lends.
func (m *Map) number(f *scratch.Frame, arrays [][]int64) (locals [][]int, ghosts []int64) {
	total := 0
	for _, globals := range arrays {
		total += len(globals)
	}
	all := scratch.Make[int](total)
	refs := references{globals: scratch.Borrow[int64](f, total), places: scratch.Borrow[int](f, total)}
	start := 0
	for _, globals := range arrays {
		end := start + len(globals)
		locals = append(locals, all[start:end:end])
		refs.sift(m, globals, all[start:end], start)
		start = end
	}
	if m.allowsMissing {
		refs.dropMissing(all)
	}
	ghosts, slots := distinct.Number(f, refs.globals[:refs.n])
	for i, slot := range slots {
		all[refs.places[i]] = m.owned + slot
	}
	return locals, ghosts
}

// references collects the indices that other ranks own, and where they stood.
type references struct {
	globals []int64
	places  []int
	n       int
}

// sift sets the locals of the owned indices, and collects the rest. The first
// has the given place.
func (r *references) sift(m *Map, globals []int64, locals []int, first int) {
	b, contiguous := m.distribution.(blocks)
	if !contiguous {
		for i, global := range globals {
			var owned bool
			if locals[i], owned = m.Local(global); !owned {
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

// dropMissing takes the missing indices out of r, and marks their places in locals.
func (r *references) dropMissing(locals []int) {
	kept := 0
	for i, global := range r.globals[:r.n] {
		if global == missing {
			locals[r.places[i]] = missing
			continue
		}
		r.globals[kept], r.places[kept] = global, r.places[i]
		kept++
	}
	r.n = kept
}
