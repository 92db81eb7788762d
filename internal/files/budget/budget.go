// Package budget tells how much memory and disk this process may use.
package budget

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var sizePattern = regexp.MustCompile(`^(\d+\.?\d*) ?(%|[KMGT]?)(?:I?B)?$`)

// ParseSize reads a number of bytes such as 500M or 1.5GiB, in powers of 1024, or a
// percentage of [Memory].
func ParseSize(text string) (int64, error) {
	match := sizePattern.FindStringSubmatch(strings.ToUpper(text))
	if match == nil {
		return 0, errors.New("want a size such as 500M, 2G or 25%")
	}
	size, err := strconv.ParseFloat(match[1], 64)
	if unit := match[2]; unit == "%" {
		size *= float64(Memory()) / 100
	} else if unit != "" {
		size = math.Ldexp(size, 10*(1+strings.Index("KMGT", unit)))
	}
	if err != nil || size < 1 || size >= math.MaxInt64 {
		return 0, errors.New("the size is out of range")
	}
	return int64(size), nil
}

// Format returns a number of bytes as people read it.
func Format(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.1f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}

// Memory returns the bytes that this process can still take without being stopped.
func Memory() int64 { return min(systemMemory(), math.MaxInt) }
