//go:build !linux

package budget

import "math"

func leftUnderLimits() int64 { return math.MaxInt64 }

// Disk returns infinity, since the free space is unknown.
func Disk(string) float64 { return math.Inf(1) }
