package hypercube

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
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

// runToDivide is the run in which the shares are found. With KeepTies the zeros are equal
// in it, and so are the NaNs, even if the sort tells them apart.
func (h *held[K, I]) runToDivide(j *job) splitters.Run[uint64] {
	if !j.keepTies {
		return h.run(j)
	}
	keys, flip := h.keys, j.flip()
	return splitters.Words(len(keys), func(i int) uint64 { return columns.WordOf(keys[i]) ^ flip })
}

func (h *held[K, I]) sortLocally(p *engine.Plan) {
	if !h.stable {
		engine.Sort(p, h.keys)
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
