package sortkernels

import (
	"cmp"
	"slices"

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
		return keys[:uniqueStrings(p, raw.Strings(keys))]
	}
	return keys[:p.Unique(engine.KeysOf(keys))]
}

// uniqueStrings is never inlined, or each caller would compile it anew.
//
//go:noinline
func uniqueStrings(p *engine.Plan, keys []string) int {
	columns.SortStrings(p, keys)
	return len(slices.Compact(keys))
}
