//go:build peers

package main

import (
	"slices"

	"github.com/lanesort/lanesort/internal/measure/workload"
)

// isDefault reports whether a cell is measured when no rows are asked for. The
// whole grid would take hours; these reach every target in some minutes.
func (c cell) isDefault() bool {
	switch c.work {
	case sortWork, pairsWork:
		return c.isDefaultBesideVqsort()
	case stdWork:
		return c.isDefaultBesideStd()
	case skewWork:
		if c.ofType("float64") {
			return c.is(workload.FortyValues, workload.TightClusters) && c.n == 1e7
		}
		return c.ofType("uint64") && !c.is(workload.Uniform) && c.n == 1e5
	case threadsWork:
		return c.ofType("uint64", "uint32") && c.is(workload.Uniform) && c.n == 1e7
	default:
		return c.keyBits >= 32 && c.is(workload.Uniform) && c.n == 1e6
	}
}

func (c cell) isDefaultBesideVqsort() bool {
	switch {
	case c.is(workload.Uniform):
		return c.ofSize(100, 300, 1e3, 2e3, 1e4, 1e5, 1e6, 1e7)
	case c.ofSize(100, 1e3, 1e4):
		return true
	case c.is(workload.Normal, workload.LogNormal) && c.work == sortWork && c.ofType("uint64", "float64"):
		return c.ofSize(1e5, 1e6, 1e7)
	case c.is(executable, workload.Zipf, workload.Clustered) && c.keyBits >= 32:
		return c.n == 1e6
	// Long inputs take long to make, so a type of each kind stands for the rest.
	case c.ofType("uint64"), c.ofType("uint32") && c.work == sortWork:
		return c.n == 1e6
	default:
		return c.ofType("float64", "uint32", "int16") && c.n == 1e5
	}
}

func (c cell) isDefaultBesideStd() bool {
	switch {
	case !c.ofType("uint64", "float64", "int32"):
		return false
	case c.ofSize(2, 3, 5):
		return c.is(workload.Uniform, workload.Sorted, workload.Reversed, workload.AllEqual)
	case c.n == 1e6:
		// At this size slices.Sort is a rival only where it finds order.
		return c.ofType("uint64") && c.is(workload.Uniform, workload.Sorted, workload.Reversed, workload.AllEqual,
			workload.OneSwap, workload.GreatestFirst, workload.FewMisplaced, workload.FewRuns)
	default:
		return c.ofSize(8, 20, 100, 1e3)
	}
}

func (c cell) ofType(names ...string) bool { return slices.Contains(names, c.keyType) }
func (c cell) ofSize(sizes ...int) bool    { return slices.Contains(sizes, c.n) }
