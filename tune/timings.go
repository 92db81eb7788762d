package tune

import (
	"math"

	"github.com/lanesort/lanesort/internal/measure/race"
)

// timings are the result of a race, by cell and then by candidate.
type timings [][]race.Times

// A policy picks, for each cell, one of the candidates that were timed. So one
// race can judge every way of dividing the sizes among them.
type policy func(cell int) (candidate int)

func always(candidate int) policy { return func(int) int { return candidate } }

// speedups compares two policies in each cell where they differ. The other cells
// neither add to a gain nor water it down.
func (t timings) speedups(challenger, holder policy) []race.Ratio {
	var ratios []race.Ratio
	for cell, times := range t {
		if c, h := challenger(cell), holder(cell); c != h {
			ratios = append(ratios, times[c].Speedup(times[h]))
		}
	}
	return ratios
}

// secondOverFirst is the mean speed-up of the second candidate over the first.
func (t timings) secondOverFirst() race.Ratio {
	return race.GeometricMean(t.speedups(always(1), always(0)))
}

const (
	// minGain is the least that is worth a change, however quiet the machine.
	minGain = 0.02
	// winningErrors is the standard errors by which a challenger must lead. Chance does
	// that about one time in forty, so a winner has to do it twice.
	winningErrors = 2
)

func wins(speedup race.Ratio) bool { return speedup.Log > max(winningErrors*speedup.StdErr, minGain) }

// best returns the winning challenger that gains the most over all cells, if any wins.
func (t timings) best(challengers []policy, holder policy) (index int, found bool) {
	most := 0.0
	for i, challenger := range challengers {
		speedups := t.speedups(challenger, holder)
		mean := race.GeometricMean(speedups)
		// Each cell that changes pays minGain, so that no needless change rides on a large gain.
		total := float64(len(speedups)) * (mean.Log - minGain)
		if wins(mean) && total > most {
			index, found, most = i, true, total
		}
	}
	return index, found
}

// percent turns the logarithm of a ratio into a gain.
func percent(logarithm float64) float64 { return 100 * math.Expm1(logarithm) }
