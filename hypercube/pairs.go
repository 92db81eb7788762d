package hypercube

import (
	"cmp"
	"math"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A pairSorter is one rank's state in a stable sort.
type pairSorter[K Key, I any] struct {
	keys      []K
	idx       []I
	spareKeys spare[K]
	spareIdx  spare[I]
}

// split moves pairs to their sides of g, keeping the pairs of each side in
// order of rank and position.
func (s *pairSorter[K, I]) split(g *group) error {
	keys, idx := s.spareKeys.take(len(s.keys)), s.spareIdx.take(len(s.idx))
	copyTied(keys, s.keys) // the search scrambles its keys
	c, err := findCut(g, keys)
	if err != nil {
		return err
	}
	n := int(c.counts[front][g.Rank()])
	s.partition(keys, idx, c, n, g.descending)

	share := int(g.shares[g.Rank()])
	if share > len(s.keys) {
		s.keys, s.idx = make([]K, share), make([]I, share)
	}
	s.keys, s.idx = s.keys[:share], s.idx[:share]
	r := newRoute(g, c.counts, g.shares, front)
	requests := startMove(g, r, keys, s.keys, nil)
	requests = startMove(g, r, idx, s.idx, requests)
	return comm.WaitAll(requests...)
}

// copyTied copies keys, giving the same bits to those that a stable sort ties.
func copyTied[K Key](dst, keys []K) {
	if !order.IsFloat[K]() {
		raw.Move(dst, keys)
		return
	}
	nan := K(math.NaN())
	for i, key := range keys {
		switch {
		case key == 0:
			key = 0
		case math.IsNaN(float64(key)):
			key = nan
		}
		dst[i] = key
	}
}

// partition copies the pairs to keys and idx in order, the n for the front first.
func (s *pairSorter[K, I]) partition(keys []K, idx []I, c cut[K], n int, descending bool) {
	toFront, toBack, ties := 0, n, c.ties
	flip := oneIf(descending)
	for i, key := range s.keys {
		// Arithmetic, because a branch on the side would be a coin toss.
		less, greater := oneIf(cmp.Less(key, c.pivot)), oneIf(cmp.Less(c.pivot, key))
		tie := (1 - less - greater) & oneIf(ties > 0)
		ties -= tie
		isFront := less&^flip | greater&flip | tie
		to := toBack + (toFront-toBack)*isFront
		keys[to], idx[to] = key, s.idx[i]
		toFront += isFront
		toBack += 1 - isFront
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
