package hypercube

import (
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
)

// newRoute lines up each side's supply of keys in rank order, and deals it out
// to meet the demand of that side's ranks, in rank order too. The caller holds
// the keys for the first side ahead of the others.
func newRoute(g *group, supply [2][]int64, demand []int64, first side) ranks.Route {
	me, middle := g.Rank(), g.middle()
	out := [2][]ranks.Part{
		front: ranks.Overlaps(ranks.Sum(supply[front][:me]), supply[front][me], demand[:middle], 0),
		back:  ranks.Overlaps(ranks.Sum(supply[back][:me]), supply[back][me], demand[middle:], middle),
	}
	r := ranks.Route{Out: slices.Concat(out[first], out[1-first])}
	if g.sideOf(me) == front {
		r.In = ranks.Overlaps(ranks.Sum(demand[:me]), demand[me], supply[front], 0)
	} else {
		r.In = ranks.Overlaps(ranks.Sum(demand[middle:me]), demand[me], supply[back], 0)
	}
	return r
}

// startMove is [ranks.StartMove], and counts the bytes that it sends.
func startMove[T any](g *group, r ranks.Route, out, in []T, requests []comm.Request) []comm.Request {
	g.stats.BytesSent += int64(r.Leaving(g.Rank())) * int64(raw.Size[T]())
	return ranks.StartMove(g.Comm, r, out, in, requests)
}
