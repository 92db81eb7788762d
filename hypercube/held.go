package hypercube

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/rows"
)

// held is the keys that a rank has, and their indices. Keys alone have indices of no size.
type held[K Key, I any] struct {
	keys   []K
	idx    []I
	stable bool
}

func (h *held[K, I]) keyBytes() int { return raw.Size[K]() + raw.Size[I]() }

func (h *held[K, I]) slice(from, to int) held[K, I] {
	return held[K, I]{h.keys[from:to], h.idx[from:to], h.stable}
}

func (h *held[K, I]) borrow(f *scratch.Frame, n int) held[K, I] {
	return held[K, I]{scratch.Numbers[K](f, n), scratch.Borrow[I](f, n), h.stable}
}

func (h *held[K, I]) copyFrom(src held[K, I]) {
	raw.Move(h.keys, src.keys)
	raw.Move(h.idx, src.idx)
}

// resize makes room for n keys, where the present ones lie if that is long enough.
func (h *held[K, I]) resize(n int) {
	if n > cap(h.keys) {
		h.keys, h.idx = scratch.Make[K](n), scratch.Make[I](n)
	}
	h.keys, h.idx = h.keys[:n], h.idx[:n]
}

// wordOf returns the word of a key in ascending order.
func (h *held[K, I]) wordOf(key K) uint64 {
	if h.stable {
		return columns.WordOf(key)
	}
	return order.WordOf(key)
}

// run returns the keys, which must be sorted, for a search.
func (h *held[K, I]) run(j *job) splitters.Run[uint64] {
	keys, flip := h.keys, j.flip()
	return splitters.Words(len(keys), func(i int) uint64 { return h.wordOf(keys[i]) ^ flip })
}

func (h *held[K, I]) sortLocally(p *engine.Plan) {
	if !h.stable {
		p.Sort(engine.KeysOf(h.keys))
	} else if len(h.keys) > 1 {
		var payloads rows.Payloads
		rows.Add(&payloads, h.idx)
		p.SortRows(engine.KeysOf(h.keys), payloads)
	}
}

// sortOwn sorts the caller's input, and gives the job its weights in that order.
func (h *held[K, I]) sortOwn(j *job) {
	if j.balance != byWeights || len(h.keys) < 2 {
		h.sortLocally(j.plan)
		return
	}
	weights := scratch.Numbers[float64](j.frame, len(h.keys))
	raw.Move(weights, j.weights)
	j.weights = weights
	var payloads rows.Payloads
	rows.Add(&payloads, weights)
	if h.stable || !order.IsFloat[K]() {
		if raw.Size[I]() > 0 {
			rows.Add(&payloads, h.idx)
		}
		j.plan.SortRows(engine.KeysOf(h.keys), payloads)
		return
	}
	// A stable sort would tie the zeros, and the NaNs. Their words do not tie.
	defer j.frame.Rewind(j.frame.Mark())
	words := scratch.Numbers[uint64](j.frame, len(h.keys))
	for i, key := range h.keys {
		words[i] = order.WordOf(key)
	}
	j.plan.SortRows(engine.KeysOf(words), payloads)
	for i, word := range words {
		h.keys[i] = order.KeyOf[K](word)
	}
}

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
	if senders := len(route.Without(me).In); senders > 1 && len(own.keys) < share/2 {
		h.sortAfresh(j.plan, own, arrivals, lower)
	} else if h.stable {
		h.mergePairs(j.plan, own, arrivals, lower)
	} else {
		h.mergeKeys(j.plan, own, arrivals)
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

func (h *held[K, I]) mergeKeys(p *engine.Plan, own, arrivals held[K, I]) {
	arrivals.sortLocally(p)
	end := h.slice(len(arrivals.keys), len(h.keys))
	end.copyFrom(own)
	p.Merge(engine.KeysOf(h.keys), engine.KeysOf(end.keys), engine.KeysOf(arrivals.keys))
}

func (h *held[K, I]) mergePairs(p *engine.Plan, own, arrivals held[K, I], lower int) {
	before, after := arrivals.slice(0, lower), arrivals.slice(lower, len(arrivals.keys))
	before.sortLocally(p)
	after.sortLocally(p)
	end, rest := h.slice(len(arrivals.keys), len(h.keys)), h.slice(len(after.keys), len(h.keys))
	end.copyFrom(own)
	merge.Pairs(rest.pairs(), before.pairs(), end.pairs(), p.Descending)
	merge.Pairs(h.pairs(), rest.pairs(), after.pairs(), p.Descending)
}

func (h *held[K, I]) pairs() merge.Run[K, I] { return merge.Run[K, I]{Keys: h.keys, Idx: h.idx} }
