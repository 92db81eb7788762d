package bench

import (
	"fmt"
	"hash/fnv"
	"os"
	"runtime"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/host"
)

// A seat is where one rank runs. It can be sent between ranks.
type seat struct {
	Host    uint64 // a hash of its name
	Memory  int64
	Process int
	Threads int // that the process runs at once
	CPUs    host.CPUSet
}

func ownSeat() seat {
	name, _ := os.Hostname() // hosts without names count as one
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return seat{hash.Sum64(), host.Memory(), os.Getpid(), runtime.GOMAXPROCS(0), host.CPUs()}
}

// A cluster is the seats of some ranks.
type cluster []seat

func (c cluster) byHost() map[uint64]cluster {
	hosts := map[uint64]cluster{}
	for _, s := range c {
		hosts[s.Host] = append(hosts[s.Host], s)
	}
	return hosts
}

// cores returns how many ranks can run at once. A launcher may bind each rank to
// a core of its own, so no one rank's count of CPUs tells.
func (c cluster) cores() (total int) {
	for _, seats := range c.byHost() {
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

// oversubscribed reports whether any host has more ranks than cores.
func (c cluster) oversubscribed() bool {
	for _, seats := range c.byHost() {
		if len(seats) > seats.cores() {
			return true
		}
	}
	return false
}

// checkMemory refuses a job that cannot fit, since the runtime's answer to so
// large an allocation is a crash.
func (c cluster) checkMemory(j job) error {
	for _, seats := range c[:j.ranks].byHost() {
		keys := float64(j.keys())
		if !mayPileUp(j) {
			keys *= float64(len(seats)) / float64(j.ranks)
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
	return j.distribution == "all-on-one-rank" || j.algorithm == classic && slices.Contains(mostlyEqual, j.distribution)
}

// bytesPerKey estimates a job's memory, with copies, scratch and garbage.
func bytesPerKey(j job) int {
	key := j.keyType.Size()
	if j.distribution == fromInput {
		key *= 2
	}
	switch {
	case isExchange(j.algorithm):
		return 300
	case j.carries():
		return 3*key + 48
	case j.algorithm == "":
		return 2 * key
	case j.algorithm == classic:
		return 6 * key
	default:
		return 3 * key
	}
}
