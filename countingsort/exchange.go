package countingsort

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// A destination says where the next of a rank's copies of one value goes.
type destination struct {
	rank int
	room int64 // how many more go to the same rank, at most
}

// exchange moves each pair to the rank that owns its place in the sorted order.
func exchange[K constraints.Integer, I any](l layout[K], keys []K, idx []I) error {
	destinations, sendCounts, err := route(l, keys)
	if err != nil {
		return err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	g := ranks.Grouping{To: scratch.Numbers[int32](f, len(keys)), Counts: sendCounts}
	for i, key := range keys {
		d := &destinations[l.offset(key)]
		for d.room == 0 {
			d.rank++
			d.room = l.held[d.rank]
		}
		d.room--
		g.To[i] = int32(d.rank)
	}
	sendKeys, sendIdx := ranks.Group(f, g, keys).Data, ranks.Group(f, g, idx).Data

	r, err := ranks.RouteTo(l.Comm, sendCounts)
	if err != nil {
		return err
	}
	// As many arrive as left, so they land in the caller's own slices.
	requests := ranks.StartMove(l.Comm, r, sendKeys, keys, nil)
	return comm.WaitAll(ranks.StartMove(l.Comm, r, sendIdx, idx, requests)...)
}

// route returns the destination of the caller's first copy of each value, and
// how many of its keys go to each rank. A copy's place follows all lesser keys,
// and then the copies on lower ranks.
func route[K constraints.Integer](l layout[K], keys []K) ([]destination, []int, error) {
	f := scratch.OpenFrame()
	defer f.Close()
	own := l.histogram(f, keys)
	all, lower := widen(own), widen(own)
	if err := comm.Allreduce(l.Comm, all, comm.Sum); err != nil {
		return nil, nil, err
	}
	if err := comm.Exscan(l.Comm, lower, comm.Sum); err != nil {
		return nil, nil, err
	}

	destinations, sendCounts := make([]destination, len(all)), make([]int, l.Size())
	rank, rankEnd, lesser := 0, l.held[0], int64(0)
	for value, copies := range own {
		first := lesser + int64(lower[value])
		lesser += int64(all[value])
		for place, end := first, first+int64(copies); place < end; {
			for rankEnd <= place {
				rank++
				rankEnd += l.held[rank]
			}
			room := rankEnd - place
			if place == first {
				destinations[value] = destination{rank, room}
			}
			sendCounts[rank] += int(min(room, end-place))
			place += room
		}
	}
	return destinations, sendCounts, nil
}
