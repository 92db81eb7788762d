package tune

import (
	"math"

	"github.com/lanesort/lanesort/internal/measure/race"
)

// timings are the result of a race, by band and then by candidate.
type timings [][]race.Times

// gain is the speed-up of one candidate over another. Every band counts alike.
func (t timings) gain(candidate, baseline int) race.Ratio {
	var gains []race.Ratio
	for _, times := range t {
		gains = append(gains, meanGain(times[candidate], times[baseline]))
	}
	return race.GeometricMean(gains)
}

// maxDeviation limits how far a round counts as lying from the median one: a factor of 1.5. Rounds
// beyond that have mostly been interrupted.
const maxDeviation = 0.4

// meanGain takes the mean over at least four rounds. Each had other keys, so a median would
// hide what a change does to one shape in three. The error includes how the shapes differ.
func meanGain(times, baseline race.Times) race.Ratio {
	median := times.Speedup(baseline).Log
	var sum, squares float64
	for round := range times {
		ratio := math.Log(float64(baseline[round]) / float64(times[round]))
		ratio = min(max(ratio, median-maxDeviation), median+maxDeviation)
		sum, squares = sum+ratio, squares+ratio*ratio
	}
	n := float64(len(times))
	deviations := max(squares-sum*sum/n, 0)
	// To divide by n-3 gives the variance of Student's t, since few rounds may agree by chance.
	return race.Ratio{Log: sum / n, StdErr: math.Sqrt(deviations / n / (n - 3)), Spread: math.Sqrt(deviations / (n - 1))}
}

const (
	// minGain is the least that is worth a change, however quiet the machine.
	minGain = 0.01
	// clearErrors is the standard errors by which a gain is clear. Chance does that one time in forty.
	clearErrors = 2
	// winningErrors are more, since a rematch is looked at several times, and there are many.
	winningErrors = 2.5
)

func margin(gain race.Ratio) float64 { return clearErrors * gain.StdErr }

func isClear(gain race.Ratio) bool { return gain.Log > margin(gain) }

// percent turns the logarithm of a ratio into a gain, to a tenth of a percent.
func percent(logarithm float64) float64 { return math.Round(1000*math.Expm1(logarithm)) / 10 }
