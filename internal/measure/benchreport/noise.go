package benchreport

import (
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/internal/measure/results"
)

const (
	// Fewer rounds than this cannot tell an interrupted one from the others.
	leastRounds = 3
	// Quartiles further apart than this would hide a difference of a tenth between two rows.
	noisyFactor = 1.25
	// Caches can make ranks a little better than perfect. Beyond this, a slow
	// spell during the baseline is the likelier cause.
	suspectEfficiency = 1.2
)

// Quartiles describe a figure that was measured once in each round. Low and High are
// rounded outwards to a round's value, so with under five rounds they are the extremes.
type Quartiles struct {
	Low, Median, High float64
	rounds            int
}

func quartilesOf(values []float64) Quartiles {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	median, _ := stats.Median(sorted) // it fails only for no values
	outside := (n - 1) / 4
	return Quartiles{sorted[outside], median, sorted[n-1-outside], n}
}

// Noisy reports whether the rounds are too few, or differ too much, to trust their median.
func (q Quartiles) Noisy() bool { return q.rounds < leastRounds || q.High > noisyFactor*q.Low }

func isNoisy(row results.Row) bool { return quartilesOf(row.SamplesNs).Noisy() }

// doubtMark follows a figure that is too noisy to trust.
func doubtMark(isDoubtful bool) string {
	if isDoubtful {
		return "?"
	}
	return ""
}
