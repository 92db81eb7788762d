package filesort

import (
	"math"
	"syscall"
)

// memoryBytes returns the size of this machine's memory and swap.
func memoryBytes() int64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxInt
	}
	return min((int64(info.Totalram)+int64(info.Totalswap))*int64(info.Unit), math.MaxInt)
}
