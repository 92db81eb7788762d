package hypercube

import "github.com/lanesort/lanesort/sortkernels"

// An Option changes how a sort runs.
type Option func(*settings)

type settings struct{}

func newSettings(opts []Option) settings {
	var s settings
	for _, opt := range opts {
		opt(&s)
	}
	return s
}

func localSort[K Key](settings) func([]K) { return sortkernels.Sort[K] }

func localSortWithIdx[K Key, I any](settings) func([]K, []I) { return sortkernels.SortWithIdx[K, I] }
