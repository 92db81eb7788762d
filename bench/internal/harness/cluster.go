package harness

import (
	"hash/fnv"
	"os"
	"runtime"

	"github.com/lanesort/lanesort/internal/machine/host"
)

// A Seat is where one rank runs. It can be sent between ranks.
type Seat struct {
	Host    uint64 // a hash of its name
	Memory  int64
	Process int
	Threads int // that the process runs at once
	CPUs    host.CPUSet
}

// OwnSeat returns the caller's.
func OwnSeat() Seat {
	name, _ := os.Hostname() // hosts without names count as one
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return Seat{hash.Sum64(), host.Memory(), os.Getpid(), runtime.GOMAXPROCS(0), host.CPUs()}
}

// A Cluster is the seats of some ranks.
type Cluster []Seat

// ByHost groups the seats by their hosts.
func (c Cluster) ByHost() map[uint64]Cluster {
	hosts := map[uint64]Cluster{}
	for _, s := range c {
		hosts[s.Host] = append(hosts[s.Host], s)
	}
	return hosts
}

// Cores returns how many ranks can run at once. A launcher may bind each rank to
// a core of its own, so no one rank's count of CPUs tells.
func (c Cluster) Cores() (total int) {
	for _, seats := range c.ByHost() {
		var cpus host.CPUSet
		threads, seen := 0, map[int]bool{}
		for _, s := range seats {
			cpus = cpus.Union(s.CPUs)
			if !seen[s.Process] {
				seen[s.Process] = true
				threads += s.Threads
			}
		}
		total += min(cpus.Len(), threads)
	}
	return total
}

// Oversubscribed reports whether any host has more ranks than cores.
func (c Cluster) Oversubscribed() bool {
	for _, seats := range c.ByHost() {
		if len(seats) > seats.Cores() {
			return true
		}
	}
	return false
}
