// Package steady counts what a function allocates once its pools are warm.
package steady

import (
	"runtime/debug"
	"testing"
)

// Allocs returns the allocations of one call of f. It takes the least of a few counts,
// since a random sample may lead a sort to a size of scratch for the first time.
func Allocs(f func()) int {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // each collection makes a sync.Pool allocate
	const callsEach, counts = 5, 3
	least := testing.AllocsPerRun(callsEach, f)
	for i := 1; i < counts && least > 0; i++ {
		least = min(least, testing.AllocsPerRun(callsEach, f))
	}
	return int(least)
}
