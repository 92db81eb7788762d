package race

import (
	"math"
	"time"

	"github.com/montanaflynn/stats"
)

// Times holds a contestant's time in each round.
type Times []time.Duration

// Median returns the median time in nanoseconds, or NaN if there were no rounds.
func (t Times) Median() float64 {
	ns := make([]float64, len(t))
	for round, elapsed := range t {
		ns[round] = float64(elapsed)
	}
	median, _ := stats.Median(ns)
	return median
}

// A Ratio is a measured ratio of two speeds. Its fields are natural logarithms,
// so that a gain and the loss that undoes it are of one size, and so that small
// values read as fractions: a StdErr of 0.02 is 2%.
type Ratio struct {
	Log    float64
	StdErr float64 // of Log
	Spread float64 // the standard deviation of a single round
}

// Factor returns the ratio itself.
func (r Ratio) Factor() float64 { return math.Exp(r.Log) }

// Both constants are those of a normal distribution. The median and its absolute
// deviation stand in for the mean and the standard deviation because one
// interrupted round cannot move them.
const (
	sigmasPerMAD   = 1.483       // the standard deviation, over the median absolute deviation
	medianVariance = math.Pi / 2 // the variance of a median, over that of a mean
)

// Speedup returns how much faster t is than a baseline from the same heat: the
// median of their ratios within rounds. Fewer than two rounds say nothing of the
// noise, so the error is then infinite.
func (t Times) Speedup(baseline Times) Ratio {
	logs := make([]float64, len(t))
	for round := range t {
		logs[round] = math.Log(float64(baseline[round]) / float64(t[round]))
	}
	median, _ := stats.Median(logs) // NaN for no rounds
	if len(logs) < 2 {
		return Ratio{Log: median, StdErr: math.Inf(1), Spread: math.Inf(1)}
	}
	deviation, _ := stats.MedianAbsoluteDeviation(logs)
	sigma := sigmasPerMAD * deviation
	return Ratio{Log: median, StdErr: sigma * math.Sqrt(medianVariance/float64(len(logs)-1)), Spread: sigma}
}

// GeometricMean combines ratios from different heats, whose errors it takes to be
// independent. The mean of no ratios is exactly 1.
func GeometricMean(ratios []Ratio) Ratio {
	var mean Ratio
	n := float64(len(ratios))
	for _, r := range ratios {
		mean.Log += r.Log / n
		mean.StdErr = math.Hypot(mean.StdErr, r.StdErr/n)
		mean.Spread += r.Spread / n
	}
	return mean
}
