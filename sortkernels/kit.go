package sortkernels

import (
	"math/bits"
	"sync"

	"github.com/lanesort/lanesort/internal/cpu"
	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/raw"
	"github.com/lanesort/lanesort/internal/scratch"
)

// A kit is the leaves for one word size and instruction set, and the working
// state of the sorts that use them.
type kit[W order.Word] struct {
	leaves   *leaf.Set[W]
	sorters  scratch.Pool[sorter[W]]
	carriers scratch.Pool[carrier[W]]
}

// kits holds a *kit for each word size.
type kits [4]any

var kitsByISA = sync.OnceValue(func() *[cpu.AVX512 + 1]kits {
	var all [cpu.AVX512 + 1]kits
	for i := range all {
		isa := cpu.ISA(i)
		all[isa] = kits{newKit[uint8](isa), newKit[uint16](isa), newKit[uint32](isa), newKit[uint64](isa)}
	}
	return &all
})

func newKit[W order.Word](isa cpu.ISA) *kit[W] { return &kit[W]{leaves: leaf.SetFor[W](isa)} }

func kitOf[W order.Word](k *kits) *kit[W] {
	return k[bits.TrailingZeros(uint(raw.Size[W]()))].(*kit[W])
}
