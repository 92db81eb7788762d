package host

import (
	"math"
	"syscall"

	"golang.org/x/sys/unix"
)

// Memory returns the bytes of this machine's memory and swap.
func Memory() int64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxInt
	}
	return min((int64(info.Totalram)+int64(info.Totalswap))*int64(info.Unit), math.MaxInt)
}

// CPUs returns the CPUs that this process may run on.
func CPUs() (s CPUSet) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return firstCPUs()
	}
	for cpu := range maxCPUs {
		if allowed.IsSet(cpu) {
			s.add(cpu)
		}
	}
	return s
}
