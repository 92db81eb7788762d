//go:build peers

package main

import (
	"slices"

	machine "github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

// A target is the least speed-up over the peer that a row should show. The zero
// target is none. There are two figures because the same code leads vqsort by
// more on AMD's processors.
type target struct{ intel, amd float64 }

func everywhere(speedup float64) target { return target{speedup, speedup} }

// on returns the figure for a vendor. All but AMD get Intel's, which is the lower.
func (t target) on(vendor string) float64 {
	if vendor == "AMD" {
		return t.amd
	}
	return t.intel
}

var (
	floor       = everywhere(1)   // no input is slower than with the peer
	lumpyTarget = everywhere(1.2) // a million real keys, or keys like them

	patternTarget = everywhere(0.9) // strings in any pattern, beside slices.Sort
	topTarget     = everywhere(1.5) // in random order; the worst order has the floor

	uniqueTarget    = everywhere(1 / 1.15) // beside Sort; few values have the floor
	heapMergeTarget = everywhere(4)

	// Each pair is over slices.SortFunc, and over the best other peer.
	tableStdTarget, tableTarget     = everywhere(5), everywhere(3)
	bytes16StdTarget, bytes16Target = everywhere(8), everywhere(1.5)
)

// columnTargets returns those of one real column, and of the geometric mean over all, when
// they are cut into slices of a length.
func columnTargets(w work, length int) (each, overall target) {
	isShort := length != wholeColumn && length < 150
	switch {
	case w == pairsWork && isShort:
		return everywhere(0.8), target{}
	case w == pairsWork:
		return everywhere(0.8), everywhere(1.5)
	}
	means := map[int]float64{6: 1, 20: 1.1, 50: 1.2, 150: 1.5, 400: 1.6, 1_500: 1.75, 25_000: 1.7, wholeColumn: 1.7}
	if w == avx2Work || machine.Best() == machine.AVX2 {
		means[25_000], means[wholeColumn] = 2.08, 1.9 // vqsort loses more without AVX-512 than radix passes do
	}
	if isShort {
		return everywhere(0.8), everywhere(means[length])
	}
	return floor, everywhere(means[length])
}

// segmentTarget returns that of segments of up to 16 keys, over vqsort on each.
func segmentTarget(keyBits int) target {
	if keyBits == 32 {
		return everywhere(2)
	}
	return everywhere(1.3)
}

// textTargets returns those over slices.Sort and over the best engine.
func textTargets(text workload.Text) (std, best target) {
	if text == workload.Paths || text == workload.LongPrefixes {
		return everywhere(2), floor // every sort must read the shared bytes
	}
	return everywhere(4), everywhere(1.3)
}

func (c cell) target() target {
	isUniformMillion := c.is(workload.Uniform) && c.n == 1e6 && c.keyBits >= 32
	switch c.work {
	case sortWork:
		return c.sortTarget()
	case pairsWork:
		if c.keyBits == 64 && c.is(workload.Uniform) && c.n >= 1e5 {
			return target{2.3, 2.6}
		}
		return floor
	case stdWork:
		if c.n < 8 {
			return everywhere(0.9) // the call is most of the time
		}
		return floor
	case skewWork:
		return everywhere(1. / 4) // four times the time of uniform keys
	case avx2Work:
		if isUniformMillion && c.keyBits == 64 {
			return target{2.2, 2.6}
		}
		if isUniformMillion {
			return target{1.6, 1.7}
		}
	case argsortWork:
		if isUniformMillion && c.keyType == "uint64" {
			return target{5, 6}
		}
	case selectWork:
		if isUniformMillion {
			return floor
		}
	case puregoWork:
		if isUniformMillion {
			return everywhere(5)
		}
	case threadsWork:
		if c.is(workload.Uniform) && c.n == 1e7 && c.keyBits >= 32 {
			return everywhere(1.7)
		}
	}
	return target{}
}

func (c cell) sortTarget() target {
	switch {
	case c.keyBits < 32:
		return floor
	case c.keyBits == 32 && c.is(workload.Uniform) && c.n >= 2e3:
		return target{1.35, 1.4}
	case c.keyBits == 64 && !c.isFloat && c.is(workload.Uniform) && c.n >= 2e3:
		return target{1.6, 2}
	case c.keyBits == 64 && c.is(workload.Uniform, workload.Normal, workload.LogNormal) && c.n >= 1e4:
		return target{1.4, 1.7}
	case c.is(executable, workload.Zipf, workload.Clustered) && c.n == 1e6:
		return lumpyTarget
	case c.is(workload.Sorted, workload.Reversed) && c.n == 1e6:
		return everywhere(5)
	case c.is(workload.Range1000) && c.n == 1e6:
		return everywhere(2)
	default:
		return floor
	}
}

func (c cell) is(distributions ...workload.Distribution) bool {
	return slices.Contains(distributions, c.distribution)
}
