package hypercube

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
)

// A group is a range of ranks that holds exactly the keys that it will end
// with, though not yet in the right places. Every member knows all the counts,
// so they all make the same decisions, and work out their partners unasked.
type group struct {
	*comm.Comm
	meter
	descending bool
	held       []int64 // how many keys each rank holds now
	shares     []int64 // and how many in the end
}

// A side is one half of a group, or the keys that belong to it.
type side int

const (
	front side = iota // the lower ranks
	back
)

// middle returns the first rank at the back.
func (g *group) middle() int { return g.Size() / 2 }

func (g *group) sideOf(rank int) side {
	if rank < g.middle() {
		return front
	}
	return back
}

// descend halves the group until the caller is alone in it or it has no keys.
// Each call of split must leave every rank with its share of its side's keys.
func (g *group) descend(split func(*group) error) error {
	for g.Size() > 1 && ranks.Sum(g.held) > 0 {
		if err := split(g); err != nil {
			return fmt.Errorf("hypercube: %w", err)
		}
		g.lap(&g.stats.Exchange) // findCut has charged its own time
		lo, hi := 0, g.middle()
		if g.sideOf(g.Rank()) == back {
			lo, hi = hi, g.Size()
		}
		g.Comm, g.held, g.shares = g.Range(lo, hi), g.shares[lo:hi], g.shares[lo:hi]
	}
	return nil
}

// A cut divides a group's keys between its sides.
type cut[K Key] struct {
	pivot  K          // the last key of the front
	ties   int        // how many of the caller's keys that equal it go to the front
	counts [2][]int64 // how many keys each rank has for each side
}

// findCut returns the cut that gives each side of g its share. It rearranges
// keys into those less than the pivot, those equal to it, and the rest.
func findCut[K Key](g *group, keys []K) (cut[K], error) {
	wanted := ranks.Sum(g.shares[:g.middle()])
	index := wanted - 1
	if g.descending {
		index = ranks.Sum(g.held) - wanted
	}
	pivot, tallies, err := selectKey(g, keys, index)
	if err != nil {
		return cut[K]{}, err
	}

	c := cut[K]{pivot: pivot, counts: [2][]int64{make([]int64, g.Size()), make([]int64, g.Size())}}
	for rank, t := range tallies {
		c.counts[front][rank] = t.less
		if g.descending {
			c.counts[front][rank] = g.held[rank] - t.less - t.equal
		}
	}
	// The lowest ranks' ties fill the front. That is stable, and moves the fewest.
	room := wanted - ranks.Sum(c.counts[front])
	for rank, t := range tallies {
		ties := min(t.equal, room)
		room -= ties
		c.counts[front][rank] += ties
		c.counts[back][rank] = g.held[rank] - c.counts[front][rank]
		if rank == g.Rank() {
			c.ties = int(ties)
		}
	}
	g.lap(&g.stats.Split)
	return c, nil
}
