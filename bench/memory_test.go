package bench

import (
	"testing"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

func TestMemoryIsCountedByHost(t *testing.T) {
	a, b := harness.Seat{Host: 0, Memory: 1 << 30}, harness.Seat{Host: 1, Memory: 1 << 30}
	j := job{Algorithm: exact, Type: "uint64", Distribution: uniform, Payload: noPayload, Scaling: strong, Size: 1 << 26, Ranks: 2}
	check(t, checkMemory(harness.Cluster{a, b}, j))
	wantError(t, checkMemory(harness.Cluster{a, a, b}, j), "about 1.5 GiB of memory on a machine that has 1.0 GiB")
	j.Distribution = "all-on-one-rank"
	wantError(t, checkMemory(harness.Cluster{a, b}, j), "GiB of memory")
}

// The classic sort leaves all the copies of a key on one rank.
func TestEqualKeysAreCountedOnOneHost(t *testing.T) {
	hosts := harness.Cluster{{Host: 0, Memory: 1 << 30}, {Host: 1, Memory: 1 << 30}}
	j := job{Algorithm: classic, Type: "uint64", Distribution: uniform, Payload: noPayload, Scaling: strong, Size: 1 << 25, Ranks: 2}
	check(t, checkMemory(hosts, j))
	for _, d := range []workload.Distribution{workload.AllEqual, workload.MostlyOne, workload.MostlyZero} {
		j.Distribution = string(d)
		wantError(t, checkMemory(hosts, j), "about 1.5 GiB of memory")
	}
}
