package sortkernels

import (
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// SortStrings sorts keys stably by their bytes, in the order of [slices.Sort] and
// [bytes.Compare]. It moves only the slice's elements, and never the bytes.
func SortStrings[S ~string | ~[]byte](keys []S, opts ...Option) {
	columns.SortStrings(engine.PlanOf(opts), keys)
}
