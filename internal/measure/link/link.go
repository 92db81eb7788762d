// Package link measures what a message between two ranks costs.
package link

import (
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

const (
	// A long message is far beyond any eager limit, and dwarfs the latency.
	shortBytes, longBytes = 8, 4 << 20
	// So many trades have a median that a first, slow one does not move.
	shortTrades, longTrades = 101, 7
)

// Measure returns the worst that any rank finds, or nil for a single rank. It is collective.
//
// All ranks trade at once, as they do in a sort, each with the rank half way round. That
// is on another node if there are several, since launchers fill one after another.
func Measure(c *comm.Comm) (*profiles.Network, error) {
	c, err := ranks.Open(c, "link.Measure", nil)
	if err != nil || c.Size() == 1 {
		return nil, err
	}
	short, err := medianTrade(c, shortBytes, shortTrades)
	if err != nil {
		return nil, err
	}
	long, err := medianTrade(c, longBytes, longTrades)
	if err != nil {
		return nil, err
	}
	return &profiles.Network{LatencyNanoseconds: float64(short), BytesPerSecond: max(longBytes/long.Seconds(), 1)}, nil
}

// medianTrade returns the slowest rank's median time to send some bytes and to get as many.
func medianTrade(c *comm.Comm, bytes, trades int) (time.Duration, error) {
	me, size := c.Rank(), c.Size()
	route := ranks.Route{
		Out: []ranks.Part{{Rank: (me + size/2) % size, Count: bytes}},
		In:  []ranks.Part{{Rank: (me - size/2 + size) % size, Count: bytes}},
	}
	out, in, times := make([]byte, bytes), make([]byte, bytes), make([]time.Duration, trades)
	for i := range times {
		start := time.Now()
		if err := ranks.Move(c, route, out, in); err != nil {
			return 0, err
		}
		times[i] = max(time.Since(start), 1) // some clocks are coarse
	}
	slices.Sort(times)
	median := times[trades/2:][:1]
	err := comm.Allreduce(c, median, comm.Max)
	return median[0], err
}
