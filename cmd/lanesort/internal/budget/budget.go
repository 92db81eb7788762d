// Package budget tells how much memory and disk this process may use.
package budget

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/docker/go-units"
)

// usualFiles is half of the lowest usual limit on the open files of a process.
const usualFiles = 128

// ParseSize reads a number of bytes such as 500M or 1.5GiB, in powers of 1024, or a
// percentage of [Memory].
func ParseSize(text string) (int64, error) {
	size, err := units.RAMInBytes(text)
	if number, isPart := strings.CutSuffix(text, "%"); isPart {
		var percent float64
		percent, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
		size = int64(percent / 100 * float64(Memory()))
	}
	switch {
	case err != nil:
		return 0, errors.New("want a size such as 500M, 2G or 25%")
	case size < 1 || size == math.MaxInt64: // a float that is too large converts to either end
		return 0, errors.New("the size is out of range")
	default:
		return size, nil
	}
}

// Format returns a number of bytes as people read it.
func Format(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.1f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}

// Memory returns the bytes that this process can still take without being stopped.
func Memory() int64 {
	least := uint64(min(leftUnderLimits(), math.MaxInt))
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
}
