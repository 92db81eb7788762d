package harness

import (
	"slices"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/machine/host"
)

func TestCoresAreCountedByHost(t *testing.T) {
	at := func(hostName uint64, process, threads int, cpus uint64) Seat {
		return Seat{Host: hostName, Process: process, Threads: threads, CPUs: host.CPUSet{cpus}}
	}
	for _, test := range []struct {
		name           string
		seats          Cluster
		cores          int
		oversubscribed bool
	}{
		{"bound to a core each", Cluster{at(0, 1, 1, 0b01), at(0, 2, 1, 0b10)}, 2, false},
		{"bound to one core", Cluster{at(0, 1, 1, 0b01), at(0, 2, 1, 0b01)}, 1, true},
		{"unbound", Cluster{at(0, 1, 2, 0b11), at(0, 2, 2, 0b11), at(0, 3, 2, 0b11)}, 2, true},
		{"in a process of one thread", Cluster{at(0, 1, 1, 0b11), at(0, 1, 1, 0b11)}, 1, true},
		{"on two hosts", Cluster{at(0, 1, 1, 1), at(1, 1, 1, 1)}, 2, false},
		{"crowded on one of two", Cluster{at(0, 1, 1, 1), at(0, 2, 1, 1), at(1, 1, 8, 0xff)}, 9, true},
	} {
		if cores, over := test.seats.Cores(), test.seats.Oversubscribed(); cores != test.cores || over != test.oversubscribed {
			t.Errorf("%s: got %d cores, oversubscribed %v", test.name, cores, over)
		}
	}
}

func TestSamplesAreOfOneOperation(t *testing.T) {
	row := Case{}.Row(10, 2, []time.Duration{300, 500})
	if !slices.Equal(row.SamplesNs, []float64{150, 250}) || row.MedianNs != 200 {
		t.Errorf("got %+v, want the times for one array of a batch", row)
	}
}
