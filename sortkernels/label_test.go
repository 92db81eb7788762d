package sortkernels

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A sample shows a few values. What it misses must send the sort another way.
func TestFewValuesAndRareOthers(t *testing.T) {
	const n = 9000
	r := rand.New(rand.NewPCG(8, 8))
	many := make([]float64, 70)
	for i := range many {
		many[i] = r.NormFloat64()
	}
	minusZero, otherNaN := math.Copysign(0, -1), math.Copysign(math.NaN(), -1)
	for name, test := range map[string]struct{ common, rare []float64 }{
		"two":              {[]float64{-3, 1e9}, nil},
		"two and another":  {[]float64{-3, 1e9}, []float64{5}},
		"one of two zeros": {[]float64{minusZero, 7}, nil},
		"both zeros":       {[]float64{0, 7}, []float64{minusZero}},
		"unlike NaNs":      {[]float64{math.NaN(), -7, 2, 1e300}, []float64{otherNaN}},
		"five":             {many[:5], []float64{math.NaN(), minusZero}},
		"too many":         {many[:5], many},
	} {
		keys := slices.Concat(drawFrom(test.common, n, r), test.rare)
		checkSorts(t, name, keys, ascending)
		checkSorts(t, name+", descending", keys, descending)
	}
}
