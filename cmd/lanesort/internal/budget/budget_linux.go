package budget

import (
	"fmt"
	"math"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// pages returns those of the process that are mapped, resident, and mapped as data.
func pages() (all, resident, data int64) {
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		var unused int64
		_, _ = fmt.Sscan(string(text), &all, &resident, &unused, &unused, &unused, &data)
	}
	return all, resident, data
}

func resident() int64 {
	_, resident, _ := pages()
	return resident * int64(os.Getpagesize())
}

// leftUnderLimits returns what ulimit -v and -d leave.
func leftUnderLimits() int64 {
	all, _, data := pages()
	return min(leftUnder(unix.RLIMIT_AS, all), leftUnder(unix.RLIMIT_DATA, data))
}

// Some of the address space holds no data.
const (
	heapSlack  = 128 << 20 // the heap grows 64 MiB at a time, and aligns what it maps
	stackBytes = 8 << 20   // of a thread, by the C library's default
)

// leftUnder returns what a limit on mappings leaves for the heap. That is at least a
// part of the heap's first 64 MiB, which are mapped already.
func leftUnder(resource int, mappedPages int64) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	slack := heapSlack + stackBytes*int64(runtime.GOMAXPROCS(0))
	return max(int64(limit.Cur)-mappedPages*int64(os.Getpagesize())-slack, Floor)
}

// Disk returns the bytes that are free in a folder, or infinity if that is unknown.
func Disk(dir string) float64 {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Blocks == 0 {
		return math.Inf(1)
	}
	return float64(stat.Bfree) * float64(stat.Bsize)
}
