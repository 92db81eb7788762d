package sortkernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The span of a piece's words decides whether it is counted, narrowed or compared as floats. The
// miniature settings have no tall networks, so this runs on each kernel's own.
func TestEitherSideOfEachSpan(t *testing.T) {
	const floatSpan = math.MaxUint64 - 2*stage.FloatMargin
	checkSpans[int64](t, math.MaxUint64, 200, math.MaxUint16, math.MaxUint32, floatSpan)
	checkSpans[float64](t, math.MaxUint64, math.MaxUint32, floatSpan)
	checkSpans[int32](t, math.MaxUint32, 200, math.MaxUint16)
	checkSpans[float32](t, math.MaxUint32, math.MaxUint16, 1<<30)
	checkSpans[int16](t, math.MaxUint16, 200, math.MaxUint16-1)
}

func checkSpans[K Key](t *testing.T, greatestWord uint64, spans ...uint64) {
	r := rand.New(rand.NewPCG(9, 9))
	for _, limit := range spans {
		for _, span := range []uint64{limit, limit + 1} {
			for _, n := range sizes([]int{150, 700, 3000, 9000}, []int{70, 300, 1500, 4096, 8192, 40_000}) {
				room := greatestWord - span
				lo := []uint64{0, room / 2, room}[r.IntN(3)]
				keys, heavy := make([]K, n), r.IntN(3)*n/3
				for i := range keys {
					keys[i] = order.KeyOf[K](lo + r.Uint64N(span))
				}
				for range heavy {
					keys[r.IntN(n)] = keys[0]
				}
				keys[n/3], keys[n/3+1] = order.KeyOf[K](lo), order.KeyOf[K](lo+span)
				checkOnEachKernel(t, fmt.Sprintf("%d %T over %#x words from %#x", n, keys[0], span, lo), keys, r.IntN(2) == 0)
			}
		}
	}
}

func checkOnEachKernel[K Key](t *testing.T, what string, keys []K, descends bool) {
	want, variants := wantSorted(keys, descends), ascending
	if descends {
		variants = descending
	}
	for _, v := range untuned(variants) {
		got := slices.Clone(keys)
		engine.Sort(v.plan, got)
		sameBits(t, what+" on "+v.name, got, want)
	}
}
