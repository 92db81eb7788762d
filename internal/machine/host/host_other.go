//go:build !linux

package host

import "math"

// Memory returns only the size of the address space.
func Memory() int64 { return math.MaxInt }

// CPUs returns as many CPUs as this process may run on.
func CPUs() CPUSet { return firstCPUs() }
