package budget

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func systemMemory() int64 {
	root := os.DirFS("/")
	var all, data, unused int64 // pages that are mapped already
	if text, err := fs.ReadFile(root, "proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &all, &unused, &unused, &unused, &unused, &data)
	}
	return min(physicalMemory(), cgroupLimit(root), leftUnder(unix.RLIMIT_AS, all), leftUnder(unix.RLIMIT_DATA, data))
}

func physicalMemory() int64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return math.MaxInt64
	}
	return int64(info.Totalram) * int64(info.Unit)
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
	const least = 16 << 20
	slack := heapSlack + stackBytes*int64(runtime.GOMAXPROCS(0))
	return max(int64(limit.Cur)-mappedPages*int64(os.Getpagesize())-slack, least)
}

// cgroupLimit returns the least limit on this process's group and those above it, in
// either version of cgroups.
func cgroupLimit(root fs.FS) int64 {
	least := int64(math.MaxInt64)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, files := "sys/fs/cgroup", []string{"memory.max", "memory.high"}
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			mount, files = "sys/fs/cgroup/memory", []string{"memory.limit_in_bytes"}
		} else if controllers != "" {
			continue
		}
		for dir := path.Join(mount, group); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			for _, file := range files {
				text, _ := fs.ReadFile(root, path.Join(dir, file))
				if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
					least = min(least, limit)
				}
			}
		}
	}
	return least
}

// Disk returns the bytes that are free in a folder, or infinity if that is unknown.
func Disk(dir string) float64 {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Blocks == 0 {
		return math.Inf(1)
	}
	return float64(stat.Bfree) * float64(stat.Bsize)
}
