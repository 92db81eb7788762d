package sortkernels

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// Key is a number that can be sorted. Named types are included.
type Key interface {
	constraints.Integer | constraints.Float
}

// Sort sorts keys in ascending order, NaNs first and -0 before +0.
func Sort[K Key](keys []K) { engine.Sort(nil, keys) }

// A SortFunc is [Sort] with options.
type SortFunc[K Key] func(keys []K)

// GetSortFunction returns a function that sorts as [Sort] does, but with the
// given options.
func GetSortFunction[K Key](opts ...Option) SortFunc[K] {
	if len(opts) == 0 {
		return Sort[K]
	}
	p := engine.PlanOf(opts)
	return func(keys []K) { engine.Sort(p, keys) }
}
