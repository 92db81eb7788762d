//go:build !linux

package filesort

import "math"

// memoryBytes returns only the size of the address space.
func memoryBytes() int64 { return math.MaxInt }
