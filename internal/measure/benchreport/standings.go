package benchreport

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// A Standing is how lanesort did in one contest.
type Standing struct {
	Ours   results.Row
	Rivals []Rival // at least one, the fastest first
}

// A Rival is a peer's row, and how many times as fast lanesort was.
type Rival struct {
	results.Row
	Lead Quartiles
}

// Standings returns one for each contest of which rows has lanesort and a peer.
func Standings(rows []results.Row) (standings []Standing) {
	for _, contest := range groupBy(rows, familyOf) {
		ours := slices.IndexFunc(contest, func(row results.Row) bool { return row.Algorithm == results.Lanesort })
		if ours < 0 || len(contest) < 2 {
			continue
		}
		s := Standing{Ours: contest[ours]}
		for _, peer := range slices.Delete(contest, ours, ours+1) {
			s.Rivals = append(s.Rivals, Rival{peer, leadOver(peer, s.Ours)})
		}
		slices.SortStableFunc(s.Rivals, func(a, b Rival) int { return cmp.Compare(a.Lead.Median, b.Lead.Median) })
		standings = append(standings, s)
	}
	return standings
}

// leadOver divides a peer's time by ours within each round, which cancels whatever
// slowed the whole round.
func leadOver(peer, ours results.Row) Quartiles {
	ratios := make([]float64, min(len(peer.SamplesNs), len(ours.SamplesNs)))
	for round := range ratios {
		ratios[round] = peer.SamplesNs[round] / ours.SamplesNs[round]
	}
	return quartilesOf(ratios)
}

// String returns the median, without digits that are far below the noise, and marked if it is noisy.
func (q Quartiles) String() string {
	if q.Median < 1 {
		return decimal(q.Median, 2) + doubtMark(q.Noisy())
	}
	return threeDigits(q.Median) + doubtMark(q.Noisy())
}
