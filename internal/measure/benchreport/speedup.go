package benchreport

import "github.com/lanesort/lanesort/internal/measure/results"

// A family is the rows that are compared with each other: the contestants in one contest
// or one case of the kernels, or one distributed case on each number of ranks.
type family struct {
	contest, algorithm, keyType, distribution, payload, scaling string
	size                                                        int64
}

func familyOf(row results.Row) family {
	f := family{row.Contest, "", row.Type, row.Distribution, row.Payload, row.Scaling, row.Size}
	if isDistributed(row) {
		f.algorithm = row.Algorithm
	}
	return f
}

// baselines holds, for each family that has one, the row of the standard library, that
// with the fewest ranks, or lanesort's in a contest.
type baselines map[family]results.Row

func newBaselines(rows []results.Row) baselines {
	b := baselines{}
	for _, row := range rows {
		old, seen := b[familyOf(row)]
		if isDistributed(row) && (!seen || row.Ranks < old.Ranks) || row.Algorithm == "slices" || row.Algorithm == results.Lanesort {
			b[familyOf(row)] = row
		}
	}
	return b
}

// A gain compares a row with its baseline. What does not apply to the row is 0.
type gain struct {
	speedup    float64
	efficiency float64 // the speedup, over the growth in ranks
	isDoubtful bool
}

func (b baselines) gain(row results.Row) gain {
	base, ok := b[familyOf(row)]
	if !ok || row.Algorithm == results.Lanesort {
		return gain{}
	}
	if isOfContest(row) {
		lead := leadOver(row, base)
		return gain{speedup: lead.Median, isDoubtful: lead.Noisy()}
	}
	g := gain{speedup: row.KeysPerSecond / base.KeysPerSecond}
	if isDistributed(row) {
		g.efficiency = g.speedup * float64(base.Ranks) / float64(row.Ranks)
	}
	g.isDoubtful = isNoisy(row) || isNoisy(base) || g.efficiency > suspectEfficiency
	return g
}
