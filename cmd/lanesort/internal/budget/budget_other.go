//go:build !linux

package budget

import "math"

func leftUnderLimits() int64 { return math.MaxInt64 }

// resident returns what the process takes on Linux before it has read anything.
func resident() int64 { return 20 << 20 }

// Disk returns infinity, since the free space is unknown.
func Disk(string) float64 { return math.Inf(1) }

// Files returns how many inputs may be open at once.
func Files() int { return usualFiles }
