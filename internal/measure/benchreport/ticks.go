package benchreport

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
)

// roundValues returns 1, 2 and 5 times each power of ten, from below lo to above hi.
func roundValues(lo, hi float64) (values []float64) {
	for e := int(math.Floor(math.Log10(lo))) - 1; e <= int(math.Log10(hi))+1; e++ {
		values = append(values, math.Pow10(e), 2*math.Pow10(e), 5*math.Pow10(e))
	}
	return values
}

// roundOutwards widens a range to round values.
func roundOutwards(lo, hi float64) (float64, float64) {
	values := roundValues(lo, hi)
	i, _ := slices.BinarySearch(values, lo)
	j, _ := slices.BinarySearch(values, hi)
	return values[i-1], values[j]
}

// logTicks marks round values with plain numbers. If there are more than it has
// room for, it labels only the powers of ten.
type logTicks int

func (room logTicks) Ticks(lo, hi float64) []plot.Tick {
	var all, powers []plot.Tick
	for i, v := range roundValues(lo, hi) {
		if v < lo || v > hi {
			continue
		}
		tick := plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'g', 3, 64)}
		if v >= 1 && v < 1e12 {
			tick.Label = grouped(int64(v))
		}
		all = append(all, tick)
		if isPowerOfTen := i%3 == 0; !isPowerOfTen {
			tick.Label = ""
		}
		powers = append(powers, tick)
	}
	if len(all) > int(room) {
		return powers
	}
	return all
}
