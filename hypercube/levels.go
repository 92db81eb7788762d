package hypercube

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// sort sorts the keys of all ranks, and leaves the caller's share in h.
func (h *held[K, I]) sort(j *job) error {
	if err := j.checkCounts(len(h.keys), math.MaxInt64); err != nil {
		return err
	}
	return ownError(h.sortChecked(j))
}

func (h *held[K, I]) sortChecked(j *job) error {
	firstSurvey := h.sortAndSurvey
	if h.mayUseBuckets(j) {
		firstSurvey = h.vote
	}
	s, err := firstSurvey(j)
	if err != nil {
		return err
	}
	if !s.hasVotes {
		return h.mergeSorted(j, s)
	}
	if bucketsWin(s) {
		if done, err := h.tryBuckets(j, s); done || err != nil {
			return err
		}
	}
	if s, err = h.sortAndSurvey(j); err != nil {
		return err
	}
	return h.mergeSorted(j, s)
}

// sortAndSurvey sorts the caller's keys, and takes a survey with a sample of them, or all.
func (h *held[K, I]) sortAndSurvey(j *job) (survey[uint64], error) {
	h.sortOwn(j)
	j.lap(&j.stats.Sort)
	run := h.runToDivide(j)
	if !j.sharesFollowKeys() && j.Size() > 1 && isTiny(j.Size(), len(h.keys), h.keyBytes()) {
		return takeSurvey(j, &run, allKeys, h.appendWhole)
	}
	return takeSurvey(j, &run, sampleOfKeys, nil)
}

// mergeSorted is the rest of a sort in which each rank has sorted its own keys.
func (h *held[K, I]) mergeSorted(j *job, s survey[uint64]) error {
	run := h.runToDivide(j)
	d, err := divide(j, &run, s)
	if err != nil {
		return err
	}
	shares := d.shares
	if s.whole {
		h.takeShare(j, s, shares)
	} else {
		err = h.descend(j, d, slowest(s.reports), s.sample.NearlyInPlace())
	}
	if err == nil {
		j.report(j.statsOut, shares)
	}
	return err
}

// descend divides the ranks into groups and moves each key to its group, level by level,
// until the groups are single ranks.
func (h *held[K, I]) descend(j *job, d division[uint64], n network, nearlyInPlace bool) error {
	for j.Size() > 1 && d.total > 0 {
		// Keys that are nearly in place have few ranks to go to, and a level would shift them all.
		size, groups := j.Size(), j.Size()
		if !nearlyInPlace {
			groups = h.fanOut(j, n, d.shares)
		}
		ends, run := groupEnds(size, groups), h.run(j)
		counts, err := d.countsFor(j, &run, ends)
		if err != nil {
			return err
		}
		route, err := routeToGroups(j.Comm, counts, ends, d.shares)
		if err != nil {
			return err
		}
		j.lap(&j.stats.Split)
		if err := h.move(j, route); err != nil {
			return err
		}
		first, end := groupOf(j.Rank(), ends)
		shares := d.shares[first:end]
		j.Comm, d = j.Range(first, end), division[uint64]{shares: shares, total: ranks.Sum(shares)}
	}
	return nil
}

// fanOut returns into how many groups the next level should divide the job's ranks.
func (h *held[K, I]) fanOut(j *job, n network, shares []int64) int {
	return min(cmp.Or(j.fanOut, n.fanOut(j.Size(), slices.Max(shares), int64(h.keyBytes()))), j.Size())
}

// groupEnds divides ranks into nearly equal groups, and returns where each ends.
func groupEnds(size, groups int) []int {
	ends := make([]int, groups)
	for i := range ends {
		_, ends[i] = team.Share(size, i, groups)
	}
	return ends
}

func groupOf(rank int, ends []int) (first, end int) {
	i, _ := slices.BinarySearch(ends, rank+1)
	if i > 0 {
		first = ends[i-1]
	}
	return first, ends[i]
}

// routeToGroups lines up the keys for each group in order of rank, which keeps ties in
// order, and deals them out so that every rank of the group gets its share.
func routeToGroups(c *comm.Comm, counts, ends []int, shares []int64) (ranks.Route, error) {
	if len(ends) == c.Size() {
		return routeToRanks(c, counts, shares[c.Rank()])
	}
	starts := make([]int64, len(counts))
	for i, count := range counts {
		starts[i] = int64(count)
	}
	if err := comm.Exscan(c, starts, comm.Sum); err != nil {
		return ranks.Route{}, err
	}
	byRank, first := make([]int, c.Size()), 0
	for i, end := range ends {
		for _, part := range ranks.Overlaps(starts[i], int64(counts[i]), shares[first:end], first) {
			byRank[part.Rank] = part.Count
		}
		first = end
	}
	return ranks.RouteTo(c, byRank)
}

// routeToRanks is ranks.RouteTo, for a caller that knows how many keys it is to get.
func routeToRanks(c *comm.Comm, counts []int, share int64) (ranks.Route, error) {
	if c.Size() > 2 {
		return ranks.RouteTo(c, counts)
	}
	me, arriving := c.Rank(), make([]int, c.Size())
	arriving[len(arriving)-1-me] = int(share) - counts[me]
	arriving[me] = counts[me]
	return ranks.Route{Out: ranks.Parts(counts), In: ranks.Parts(arriving)}, nil
}
