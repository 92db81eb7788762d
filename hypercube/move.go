package hypercube

import (
	"math/bits"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/merge"
)

// move exchanges sorted keys along a route, and merges those that the caller then has.
// Those that stay are never copied aside.
func (h *held[K, I]) move(j *job, route ranks.Route) error {
	defer j.frame.Rewind(j.frame.Mark())
	me, share := j.Rank(), route.Arriving()
	ownFrom, ownTo := ranks.Place(route.Out, me)
	lower, _ := ranks.Place(route.In, me)
	own, arrivals := h.slice(ownFrom, ownTo), h.borrow(j.frame, share-(ownTo-ownFrom))

	requests := ranks.StartMoveAround(j.Comm, route, h.keys, arrivals.keys, nil)
	if raw.Size[I]() > 0 {
		requests = ranks.StartMoveAround(j.Comm, route, h.idx, arrivals.idx, requests)
	}
	if err := comm.WaitAll(requests...); err != nil {
		return err
	}
	j.stats.BytesSent += int64(route.Leaving(me)) * int64(h.keyBytes())
	j.lap(&j.stats.Exchange)

	h.resize(share)
	if !raw.Overlap(h.keys[:cap(h.keys)], own.keys) { // the storage is new
		h.copyFrom(own)
		own, ownFrom = h.slice(0, len(own.keys)), 0
	}
	manyRuns := len(route.Without(me).In) > 1
	if manyRuns && len(own.keys) < share/2 {
		h.sortAfresh(j.plan, own, arrivals, lower)
	} else {
		h.merge(j, own, ownFrom, arrivals, lower, manyRuns)
	}
	j.lap(&j.stats.Merge)
	return nil
}

// In the methods below, own may lie anywhere in h, and the first few arrivals are from
// lower ranks.

// sortAfresh is for many runs, which a radix sort takes in fewer passes than merges do.
func (h *held[K, I]) sortAfresh(p *engine.Plan, own, arrivals held[K, I], lower int) {
	middle, end := h.slice(lower, len(h.keys)), h.slice(lower+len(own.keys), len(h.keys))
	middle.copyFrom(own)
	end.copyFrom(arrivals.slice(lower, len(arrivals.keys)))
	h.copyFrom(arrivals.slice(0, lower))
	h.sortLocally(p)
}

// fewArrivals is how many keys must stay for each that arrives, if a search and a copy
// for each are to beat a comparison of all.
const fewArrivals = 32

func (h *held[K, I]) merge(j *job, own held[K, I], ownFrom int, arrivals held[K, I], lower int, manyRuns bool) {
	if !h.stable {
		lower = 0 // equal keys are alike
	}
	before, after := arrivals.slice(0, lower), arrivals.slice(lower, len(arrivals.keys))
	if manyRuns {
		before.sortLocally(j.plan)
		after.sortLocally(j.plan)
	}
	if len(arrivals.keys) <= len(own.keys)/fewArrivals {
		h.insert(j, own, ownFrom, arrivals, lower)
		return
	}
	end, rest := h.slice(len(arrivals.keys), len(h.keys)), h.slice(len(after.keys), len(h.keys))
	end.copyFrom(own)
	if h.stable {
		merge.Pairs(rest.pairs(), before.pairs(), end.pairs(), j.plan.Descending)
		merge.Pairs(h.pairs(), rest.pairs(), after.pairs(), j.plan.Descending)
	} else {
		j.plan.Merge(engine.KeysOf(h.keys), engine.KeysOf(end.keys), engine.KeysOf(after.keys))
	}
}

func (h *held[K, I]) pairs() merge.Run[K, I] { return merge.Run[K, I]{Keys: h.keys, Idx: h.idx} }

// insert puts a few arrivals among the caller's own keys, and moves each of those at most once.
func (h *held[K, I]) insert(j *job, own held[K, I], ownFrom int, arrivals held[K, I], lower int) {
	n, ownRun, arrivalRun := len(arrivals.keys), own.run(j), arrivals.run(j)
	words, order := scratch.Numbers[uint64](j.frame, n), scratch.Numbers[int](j.frame, n)
	for i := range words {
		words[i] = arrivalRun.At(i)
	}
	marks := marksOf(j.frame, words[:lower], words[lower:])
	next := [2]int{0, lower} // from the lower ranks, and from the higher
	for place := range order {
		side := marks[place/merge.MarkBits] >> (place % merge.MarkBits) & 1
		order[place] = next[side]
		next[side]++
	}
	// Stretch i of the caller's keys has i arrivals before it, and ends at ends[i+1].
	ends := scratch.Numbers[int](j.frame, n+2)
	clear(ends)
	ends[n+1] = len(own.keys)
	// The binary searches take each step together, so that their cache misses overlap.
	for bit := bits.Len(uint(len(own.keys))) - 1; bit >= 0; bit-- {
		step := 1 << bit
		for i, arrival := range order {
			if step <= len(own.keys)-ends[i+1] {
				word := ownRun.At(ends[i+1] + step - 1)
				isBefore := raw.OneIf[uint64](word < words[arrival]) | raw.OneIf[uint64](word == words[arrival])&raw.OneIf[uint64](arrival >= lower)
				ends[i+1] += step * int(isBefore)
			}
		}
	}
	shift := func(i int) {
		stretch := h.slice(ends[i]+i, len(h.keys))
		stretch.copyFrom(own.slice(ends[i], ends[i+1]))
	}
	// The stretches before number ownFrom move down, and those after it move up.
	for i := range min(ownFrom, n+1) {
		shift(i)
	}
	for i := n; i > ownFrom; i-- {
		shift(i)
	}
	for i, arrival := range order {
		h.keys[ends[i+1]+i], h.idx[ends[i+1]+i] = arrivals.keys[arrival], arrivals.idx[arrival]
	}
}

// marksOf returns the [merge.Marks] of two runs, in memory that f lends.
func marksOf(f *scratch.Frame, a, b []uint64) []uint64 {
	marks := scratch.Numbers[uint64](f, (len(a)+len(b)+merge.MarkBits-1)/merge.MarkBits)
	merge.Marks(marks, a, b)
	return marks
}
