package bench

import (
	"testing"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/machine/host"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

func TestCoresAreCountedByHost(t *testing.T) {
	at := func(hostName uint64, process, threads int, cpus uint64) seat {
		return seat{Host: hostName, Process: process, Threads: threads, CPUs: host.CPUSet{cpus}}
	}
	for _, test := range []struct {
		name           string
		seats          cluster
		cores          int
		oversubscribed bool
	}{
		{"bound to a core each", cluster{at(0, 1, 1, 0b01), at(0, 2, 1, 0b10)}, 2, false},
		{"bound to one core", cluster{at(0, 1, 1, 0b01), at(0, 2, 1, 0b01)}, 1, true},
		{"unbound", cluster{at(0, 1, 2, 0b11), at(0, 2, 2, 0b11), at(0, 3, 2, 0b11)}, 2, true},
		{"in a process of one thread", cluster{at(0, 1, 1, 0b11), at(0, 1, 1, 0b11)}, 1, true},
		{"on two hosts", cluster{at(0, 1, 1, 1), at(1, 1, 1, 1)}, 2, false},
		{"crowded on one of two", cluster{at(0, 1, 1, 1), at(0, 2, 1, 1), at(1, 1, 8, 0xff)}, 9, true},
	} {
		if cores, over := test.seats.cores(), test.seats.oversubscribed(); cores != test.cores || over != test.oversubscribed {
			t.Errorf("%s: got %d cores, oversubscribed %v", test.name, cores, over)
		}
	}
}

func TestMemoryIsCountedByHost(t *testing.T) {
	a, b := seat{Host: 0, Memory: 1 << 30}, seat{Host: 1, Memory: 1 << 30}
	j := job{exact, keyfile.TypeOf[uint64](), uniform, noPayload, strong, 1 << 26, 2}
	check(t, cluster{a, b}.checkMemory(j))
	wantError(t, cluster{a, a, b}.checkMemory(j), "about 1.5 GiB of memory on a machine that has 1.0 GiB")
	j.distribution = "all-on-one-rank"
	wantError(t, cluster{a, b}.checkMemory(j), "GiB of memory")
}

// The classic sort leaves all the copies of a key on one rank.
func TestEqualKeysAreCountedOnOneHost(t *testing.T) {
	hosts := cluster{{Host: 0, Memory: 1 << 30}, {Host: 1, Memory: 1 << 30}}
	j := job{classic, keyfile.TypeOf[uint64](), uniform, noPayload, strong, 1 << 25, 2}
	check(t, hosts.checkMemory(j))
	for _, d := range []workload.Distribution{workload.AllEqual, workload.MostlyOne, workload.MostlyZero} {
		j.distribution = string(d)
		wantError(t, hosts.checkMemory(j), "about 1.5 GiB of memory")
	}
}
