package bench

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/bench/internal/harness"
)

// checkMemory refuses a job that cannot fit, since the runtime's answer to so
// large an allocation is a crash.
func checkMemory(c harness.Cluster, j job) error {
	for _, seats := range c[:j.Ranks].ByHost() {
		keys := float64(j.Keys())
		if !mayPileUp(j) {
			keys *= float64(len(seats)) / float64(j.Ranks)
		}
		if need, have := keys*float64(bytesPerKey(j)), float64(seats[0].Memory); need > have {
			const gib = 1 << 30
			return fmt.Errorf("%v would take about %.1f GiB of memory on a machine that has %.1f GiB: choose a smaller size, or spread it over more hosts",
				j, need/gib, have/gib)
		}
	}
	return nil
}

// mayPileUp reports whether one rank may hold most of a job's keys.
func mayPileUp(j job) bool {
	mostlyEqual := []string{"all-equal", "two-values", "mostly-one", "mostly-zero", "halving-duplicates", "many-at-the-maximum"}
	return j.Distribution == "all-on-one-rank" || j.Algorithm == classic && slices.Contains(mostlyEqual, j.Distribution)
}

// bytesPerKey estimates a job's memory, with copies, scratch and garbage.
func bytesPerKey(j job) int {
	key := byType[j.Type].size
	if j.Distribution == fromInput {
		key *= 2
	}
	switch {
	case isExchange(j.Algorithm):
		return 300
	case j.Carries():
		return 3*key + 48
	case j.Algorithm == "":
		return 2 * key
	case j.Algorithm == classic:
		return 6 * key
	default:
		return 3 * key
	}
}
