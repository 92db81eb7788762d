package sortkernels

import (
	"cmp"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Key is a number that can be sorted. Named types are included.
type Key interface {
	constraints.Integer | constraints.Float
}

// Sort sorts keys in ascending order: numbers with NaNs first and -0 before +0, and strings
// by their bytes.
func Sort[K cmp.Ordered](keys []K, opts ...Option) {
	// The switch is resolved at compile time, which leaves one call.
	switch p, kind := planOf(opts), order.KindOf[K](); {
	case raw.IsString[K]():
		columns.SortStrings(engine.OrDefault(p), raw.Strings(keys))
	case raw.Size[K]() == 8:
		engine.Sort64(p, raw.Same[uint64](keys), kind)
	case raw.Size[K]() == 4:
		engine.Sort32(p, raw.Same[uint32](keys), kind)
	default:
		engine.OrDefault(p).Sort(engine.KeysOf(keys))
	}
}

// SortStrings is [Sort] for slices of bytes too, which it sorts stably, in the order of
// [bytes.Compare]. It moves only the slice's elements, and never the bytes.
func SortStrings[S ~string | ~[]byte](keys []S, opts ...Option) {
	p := engine.OrDefault(planOf(opts))
	if strings, byteSlices := raw.Texts(keys); byteSlices != nil {
		columns.SortByteSlices(p, byteSlices)
	} else {
		columns.SortStrings(p, strings)
	}
}
