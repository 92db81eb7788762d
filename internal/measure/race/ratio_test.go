package race

import (
	"math"
	"testing"
)

func isNear(got, want Ratio) bool {
	const tolerance = 1e-4
	return math.Abs(got.Log-want.Log) < tolerance && math.Abs(got.StdErr-want.StdErr) < tolerance &&
		math.Abs(got.Spread-want.Spread) < tolerance
}

func TestSpeedupIgnoresDriftAndAnInterruptedRound(t *testing.T) {
	fast, baseline := Times{10, 20, 9000, 40, 50}, Times{20, 40, 60, 80, 100}
	if got := fast.Speedup(baseline); !isNear(got, Ratio{Log: math.Ln2}) || math.Abs(got.Factor()-2) > 1e-9 {
		t.Errorf("got %+v, want exactly twice as fast", got)
	}
	if got := fast.Median(); got != 40 {
		t.Errorf("got a median of %v", got)
	}
}

func TestSpeedupHasAStandardError(t *testing.T) {
	// The ratios are 1, 2 and 4, so their logarithms deviate by ln 2.
	got := Times{10, 10, 10}.Speedup(Times{10, 20, 40})
	if want := (Ratio{Log: 0.6931, StdErr: 0.9110, Spread: 1.0279}); !isNear(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := (Times{10}).Speedup(Times{20}); !math.IsInf(got.StdErr, 1) {
		t.Errorf("one round gave %+v, want an infinite error", got)
	}
}

func TestGeometricMean(t *testing.T) {
	got := GeometricMean([]Ratio{{0.5, 0.06, 0.1}, {-0.1, 0.08, 0.3}})
	if want := (Ratio{0.2, 0.05, 0.2}); !isNear(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := GeometricMean(nil); got != (Ratio{}) {
		t.Errorf("no ratios gave %+v", got)
	}
}
