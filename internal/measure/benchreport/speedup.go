package benchreport

import "github.com/lanesort/lanesort/bench"

// A peerGroup is the rows that are compared with each other: the contestants in
// one case of the kernels, or one distributed case on each number of ranks.
type peerGroup struct {
	algorithm, keyType, distribution, payload, scaling string
	size                                               int64
}

func peersOf(row bench.Row) peerGroup {
	g := peerGroup{"", row.Type, row.Distribution, row.Payload, row.Scaling, row.Size}
	if isDistributed(row) {
		g.algorithm = row.Algorithm
	}
	return g
}

// baselines holds, for each group that has one, the row of the standard library
// or that with the fewest ranks.
type baselines map[peerGroup]bench.Row

func newBaselines(rows []bench.Row) baselines {
	b := baselines{}
	for _, row := range rows {
		old, seen := b[peersOf(row)]
		if isDistributed(row) && (!seen || row.Ranks < old.Ranks) || row.Algorithm == "slices" {
			b[peersOf(row)] = row
		}
	}
	return b
}

// speedup returns a row's throughput over its baseline's.
func (b baselines) speedup(row bench.Row) (ratio float64, ok bool) {
	base, ok := b[peersOf(row)]
	return row.KeysPerSecond / base.KeysPerSecond, ok
}
