package sortkernels

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// Unique sorts keys in place, and returns the prefix that then holds one of each.
// The zeros tie, as do the NaNs: the first in the order of [Sort] stays. Like
// [slices.Compact], it zeroes the rest of keys.
func Unique[K cmp.Ordered](keys []K, opts ...Option) []K {
	p := engine.OrDefault(planOf(opts))
	if raw.IsString[K]() {
		return keys[:columns.UniqueStrings(p, raw.Strings(keys))]
	}
	return keys[:p.Unique(engine.KeysOf(keys))]
}
