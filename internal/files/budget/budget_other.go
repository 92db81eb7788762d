//go:build !linux

package budget

import "math"

// assumedMemory is what a small laptop has.
const assumedMemory = 8 << 30

func systemMemory() int64 { return assumedMemory }

// Disk returns infinity, since the free space is unknown.
func Disk(string) float64 { return math.Inf(1) }
