package hypercube

import (
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// The methods here are for so few keys that every rank gathers them all.

func (h *held[K, I]) appendWhole(block []byte) []byte {
	return append(append(block, raw.Bytes(h.keys)...), raw.Bytes(h.idx)...)
}

// takeShare replaces the caller's keys with its share of those in a whole survey.
func (h *held[K, I]) takeShare(j *job, s survey[uint64], shares []int64) {
	from := int(ranks.Sum(shares[:j.Rank()]))
	to := from + int(shares[j.Rank()])
	if len(shares) == 2 && !h.stable && j.statsOut == nil {
		h.mergeShare(j, raw.Slice[K](s.bodies[0]), raw.Slice[K](s.bodies[1]), from, to)
		return
	}

	all, starts := h.borrow(j.frame, int(s.total)), make([]int, len(shares)+1)
	for rank, body := range s.bodies {
		starts[rank+1] = starts[rank] + int(s.reports[rank].Held)
		part := all.slice(starts[rank], starts[rank+1])
		copy(raw.Bytes(part.idx), body[copy(raw.Bytes(part.keys), body):])
	}
	sorted := h.borrow(j.frame, len(all.keys))
	sorted.copyFrom(all)
	sorted.sortLocally(j.plan)
	if j.statsOut != nil {
		lower := all.slice(0, starts[j.Rank()])
		kept := h.countBefore(j, sorted, lower, to) - h.countBefore(j, sorted, lower, from)
		j.stats.BytesSent = int64((len(h.keys) - kept) * h.keyBytes())
	}
	h.resize(to - from)
	h.copyFrom(sorted.slice(from, to))
	j.lap(&j.stats.Merge)
}

// mergeShare replaces the caller's keys with a range of the merge of a and b.
func (h *held[K, I]) mergeShare(j *job, a, b []K, from, to int) {
	// amongFirst returns how many of the first n keys of the merge are from a.
	amongFirst := func(n int) int {
		least, flip := max(n-len(b), 0), j.flip()
		return least + sort.Search(min(n, len(a))-least, func(i int) bool {
			return h.wordOf(b[n-least-i-1])^flip < h.wordOf(a[least+i])^flip
		})
	}
	first, last := amongFirst(from), amongFirst(to)
	h.resize(to - from)
	j.plan.Merge(engine.KeysOf(h.keys), engine.KeysOf(a[first:last]), engine.KeysOf(b[from-first:to-last]))
}

// countBefore returns how many of the caller's keys are among the first n of all that
// are sorted, given those of the lower ranks.
func (h *held[K, I]) countBefore(j *job, sorted, lower held[K, I], n int) int {
	if n == len(sorted.keys) {
		return len(h.keys)
	}
	all, own, others := sorted.run(j), h.run(j), lower.run(j)
	word := all.At(n)
	ties := n - sort.Search(n, func(i int) bool { return all.At(i) >= word })
	for i := range others.Len {
		if others.At(i) == word {
			ties--
		}
	}
	less := sort.Search(own.Len, func(i int) bool { return own.At(i) >= word })
	upTo := sort.Search(own.Len, func(i int) bool { return own.At(i) > word })
	return min(less+max(ties, 0), upTo)
}
