package sortkernels

import (
	"math/bits"
	"sync"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A kit is the leaves for one word size and instruction set, and the working
// state of the sorts that use them.
type kit[W order.Word] struct {
	leaves   *leaf.Set[W]
	sorters  scratch.Pool[sorter[W]]
	carriers scratch.Pool[carrier[W]]
}

// kits is those of one instruction set.
type kits struct {
	bySize [4]any // each a *kit
	// Columns take their leaves from here: to name a kit would undo what a driver saves.
	leaves32 *leaf.Set[uint32]
	leaves64 *leaf.Set[uint64]
}

var kitsByISA = sync.OnceValue(func() *[cpu.AVX512 + 1]kits {
	var all [cpu.AVX512 + 1]kits
	for i := range all {
		isa := cpu.ISA(i)
		kit32, kit64 := newKit[uint32](isa), newKit[uint64](isa)
		all[isa] = kits{[...]any{newKit[uint8](isa), newKit[uint16](isa), kit32, kit64}, kit32.leaves, kit64.leaves}
	}
	return &all
})

func newKit[W order.Word](isa cpu.ISA) *kit[W] { return &kit[W]{leaves: leaf.SetFor[W](isa)} }

func kitOf[W order.Word](k *kits) *kit[W] { return k.bySize[sizeIndex[W]()].(*kit[W]) }

func sizeIndex[W order.Word]() int { return bits.TrailingZeros(uint(raw.Size[W]())) }
