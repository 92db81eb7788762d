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
	stacks := stackBytes * int64(runtime.GOMAXPROCS(0)+idleThreads)
	// The first 64 MiB of the heap are reserved already.
	return min(max(leftUnder(unix.RLIMIT_AS, all, stacks+reservedSlack), Floor), leftUnder(unix.RLIMIT_DATA, data, stacks+writableSlack))
}

// Some of what is mapped holds no data.
const (
	reservedSlack = 128 << 20 // the heap reserves 64 MiB at a time, and aligns what it maps
	writableSlack = 16 << 20  // it makes 4 MiB writable at a time, and has tables beside that
	stackBytes    = 1 << 20   // of a thread
	idleThreads   = 8         // that wait for the disk or a pipe
)

// leftUnder returns what a limit on mappings leaves for the heap.
func leftUnder(resource int, mappedPages, slack int64) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	return max(int64(limit.Cur)-mappedPages*int64(os.Getpagesize())-slack, 0)
}

// Disk returns the bytes that are free in a folder, or infinity if that is unknown.
func Disk(dir string) float64 {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Blocks == 0 {
		return math.Inf(1)
	}
	return float64(stat.Bfree) * float64(stat.Bsize)
}

// Files returns how many inputs may be open at once. It leaves half of the limit to the rest of the process.
func Files() int {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil {
		return usualFiles
	}
	return int(min(limit.Cur/2, math.MaxInt32))
}
