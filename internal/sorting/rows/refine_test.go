package rows

import (
	"testing"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// More than 2^32 keys leave too few bits for one round of refinement. Wider positions
// than needed stand in for them.
func TestTiesBreakInSeveralRounds(t *testing.T) {
	const positionBits = 56
	keys := workload.Make[uint64](workload.Uniform, 3000, 6)
	for i := range keys {
		keys[i] &= 0x0101_0101_0101_0101
	}
	_, implementations32, implementations64 := stage.Implementations(asm.Stages())
	for _, isa := range stage.BestTarget(asm.Stages()).Chain() {
		r := recipe.Default(recipe.KernelFor(isa, true), recipe.Class{KeyBits: 64}, target.Host())
		short, long := stage.NewTable(implementations32, isa, nil), stage.NewTable(implementations64, isa, nil)
		m := NewMethod(r, long, words.NewMethod(r, short, words.Narrower{}), words.NewMethod(r, long, words.Narrower{}))
		s := m.newSorter(keys, order.Code[uint64]{}, 1)
		wide := newRefiner(s, &s.long, keys)
		wide.positionBits, wide.mask = positionBits, 1<<positionBits-1

		run := make([]uint64, len(keys))
		for i := range run {
			run[i] = uint64(i)
		}
		wide.sortRun(run)
		positions := make([]int, len(keys))
		if unpack(positions, run, wide.mask); !workload.IsArgsortOf(positions, keys) {
			t.Errorf("%s: the positions are not in stable order", isa)
		}
		s.release()
	}
}
