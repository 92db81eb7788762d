package hypercube

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A piece is a run of keys that goes to, or comes from, one rank.
type piece struct{ peer, count int }

// A route is one rank's part in moving keys to their sides.
type route struct {
	out [2][]piece // for each side, in order
	in  []piece
}

// newRoute lines up each side's supply of keys in rank order, and deals it out
// to meet the demand of that side's ranks, in rank order too.
func newRoute(g *group, supply [2][]int64, demand []int64) route {
	me, middle := g.Rank(), g.middle()
	r := route{out: [2][]piece{
		front: overlaps(sum(supply[front][:me]), supply[front][me], demand[:middle], 0),
		back:  overlaps(sum(supply[back][:me]), supply[back][me], demand[middle:], middle),
	}}
	if g.sideOf(me) == front {
		r.in = overlaps(sum(demand[:me]), demand[me], supply[front], 0)
	} else {
		r.in = overlaps(sum(demand[middle:me]), demand[me], supply[back], 0)
	}
	return r
}

// overlaps lays runs of the given lengths end to end, one for each rank from
// firstRank on, and returns their parts that lie in [start, start+count).
func overlaps(start, count int64, lengths []int64, firstRank int) []piece {
	var pieces []piece
	var at int64
	for i, length := range lengths {
		if common := min(at+length, start+count) - max(at, start); common > 0 {
			pieces = append(pieces, piece{firstRank + i, int(common)})
		}
		at += length
	}
	return pieces
}

// startMove starts sending out and filling in along r, and appends the requests.
// One tag is enough, since messages between two ranks keep their order.
func startMove[T any](g *group, r route, out [2][]T, in []T, requests []comm.Request) []comm.Request {
	const tag = 0
	var from, to []T // the piece that stays on this rank
	for _, p := range r.in {
		if p.peer == g.Rank() {
			to = in[:p.count]
		} else {
			requests = append(requests, comm.Irecv(g.Comm, p.peer, tag, in[:p.count]))
		}
		in = in[p.count:]
	}
	for s, data := range out {
		for _, p := range r.out[s] {
			if p.peer == g.Rank() {
				from = data[:p.count]
			} else {
				requests = append(requests, comm.Isend(g.Comm, p.peer, tag, data[:p.count]))
				g.stats.BytesSent += int64(raw.Extent(data[:p.count]))
			}
			data = data[p.count:]
		}
	}
	copy(to, from)
	return requests
}
