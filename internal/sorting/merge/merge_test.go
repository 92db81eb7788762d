package merge

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

func TestAdjacentWithAnyBuffer(t *testing.T) {
	r, code := rand.New(rand.NewPCG(1, 1)), order.CodeOf[uint32](order.Signed)
	implementations, _ := stage.Implementations(asm.Stages())
	for _, isa := range target.Best().Chain() {
		stages := stage.NewTable(implementations, isa, nil)
		for range 500 {
			keys, values := make([]int32, r.IntN(3000)), 1+r.Int32N(1<<r.IntN(20))
			for i := range keys {
				keys[i] = r.Int32N(values) - values/2
			}
			// Some cuts are near an end, which leaves one run far the shorter.
			middle := r.IntN(len(keys)+1) >> (r.IntN(2) * r.IntN(10))
			if r.IntN(2) == 0 {
				middle = len(keys) - middle
			}
			slices.Sort(keys[:middle])
			slices.Sort(keys[middle:])
			want, buffer := slices.Sorted(slices.Values(keys)), make([]uint32, 1+r.IntN(1<<r.IntN(12)))
			if Adjacent(stages, raw.Slice[uint32](keys), middle, buffer, code); !slices.Equal(keys, want) {
				t.Fatalf("%s: runs of %d and %d keys, with a buffer of %d, are not merged", isa, middle, len(keys)-middle, len(buffer))
			}
		}
	}
}
