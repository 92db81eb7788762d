package hypercube

import (
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
)

// A division says how many keys each rank of a group is to end with.
type division[S splitters.Key] struct {
	shares []int64
	total  int64 // of the keys that are held, which in a Top are more than the shares

	// One of these may help to find the cuts.
	sample splitters.Sample[S]
	ends   []splitters.Cut // of every share
}

// divideByCounts returns the division into the ranks' Counts, or else into even shares.
func divideByCounts[S splitters.Key](j *job, s survey[S]) division[S] {
	d := division[S]{shares: ranks.EvenShares(s.total, j.Size()), total: s.total, sample: s.sample}
	if j.balance == byCounts {
		for rank, r := range s.reports {
			d.shares[rank] = r.Count
		}
	}
	return d
}

// divide returns the division that the options ask for. Weights must be in the order of run.
func divide[S splitters.Key](j *job, run *splitters.Run[S], s survey[S]) (division[S], error) {
	d := divideByCounts(j, s)
	if j.sharesFollowKeys() {
		if err := d.findShares(j, *run, s.reports); err != nil {
			return division[S]{}, err
		}
	}
	return d, nil
}

// findShares replaces even shares with those that Weights and KeepTies ask for.
func (d *division[S]) findShares(j *job, run splitters.Run[S], reports []report) error {
	end, err := setWeights(j, &run, reports, d.total)
	if err != nil {
		return err
	}
	targets := d.keysBefore(groupEnds(j.Size(), j.Size()))[:j.Size()-1]
	if run.Weights != nil {
		targets = multiplesOfMean(end.Weight, j.Size())
	}
	run.KeepTies = j.keepTies
	if d.ends, err = splitters.Find(j.Comm, j.frame, &run, d.sample, end, targets); err != nil {
		return err
	}
	d.ends = append(d.ends, end)
	var before int64
	for rank, cut := range d.ends {
		d.shares[rank], before = cut.Keys-before, cut.Keys
	}
	return nil
}

// keysBefore returns the sum of the shares before each of some ascending ranks.
func (d *division[S]) keysBefore(ends []int) []int64 {
	sums, before, first := make([]int64, len(ends)), int64(0), 0
	for i, end := range ends {
		sums[i] = before + ranks.Sum(d.shares[first:end])
		before, first = sums[i], end
	}
	return sums
}

// countsFor returns how many keys of run belong to each of some groups of ranks, given
// where those end.
func (d *division[S]) countsFor(j *job, run *splitters.Run[S], groupEnds []int) ([]int, error) {
	cuts, err := d.cutsAt(j, run, groupEnds)
	if err != nil {
		return nil, err
	}
	return countsBetween(cuts), nil
}

// countsBetween returns how many of the caller's keys lie between each cut and the one before.
func countsBetween(cuts []splitters.Cut) []int {
	counts, before := make([]int, len(cuts)), 0
	for i, cut := range cuts {
		counts[i], before = cut.Own-before, cut.Own
	}
	return counts
}

func (d *division[S]) cutsAt(j *job, run *splitters.Run[S], groupEnds []int) ([]splitters.Cut, error) {
	if d.ends != nil {
		cuts := make([]splitters.Cut, len(groupEnds))
		for i, end := range groupEnds {
			cuts[i] = d.ends[end-1]
		}
		return cuts, nil
	}
	end := splitters.Cut{Own: run.Len, Keys: d.total, Weight: d.total}
	return splitters.Find(j.Comm, j.frame, run, d.sample, end, d.keysBefore(groupEnds))
}
