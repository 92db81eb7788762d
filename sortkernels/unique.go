package sortkernels

import "github.com/lanesort/lanesort/internal/sorting/engine"

// Unique sorts keys in place, and returns the prefix that then holds one of each.
// The zeros tie, as do the NaNs: the first in the order of [Sort] stays. Like
// [slices.Compact], it zeroes the rest of keys.
func Unique[K Key](keys []K, opts ...Option) []K {
	return keys[:engine.PlanOf(opts).Unique(engine.KeysOf(keys))]
}
