package orderby_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/sortkernels"
)

// Items that are their own keys take a path of their own, and Argsort does not.
func TestSortOfWideKeysAgreesWithArgsort(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for name, columnOf := range map[string]func([]uint64) orderby.Column{
		"bytes":   func(halves []uint64) orderby.Column { return orderby.FixedBytes(raw.Bytes(halves), 16) },
		"uint128": orderby.Uint128s,
		"int128":  orderby.Int128s,
	} {
		for _, n := range []int{0, 1, 2, 50, 5000} {
			for _, mask := range []uint64{1<<63 | 1, 0xf00000000000f00f, ^uint64(0)} {
				for direction := range 4 {
					halves := make([]uint64, 2*n)
					for i := range halves {
						halves[i] = r.Uint64() & mask
					}
					by, opts := []orderby.Column{columnOf(halves)}, []sortkernels.Option{}
					if direction&1 != 0 {
						by[0] = by[0].Descending()
					}
					if direction&2 != 0 {
						opts = append(opts, sortkernels.Descending())
					}
					items := raw.View[[2]uint64](halves)
					want := slices.Clone(items)
					orderby.Permute(want, orderby.Argsort(by, opts...))
					if orderby.Sort(items, by, opts...); !slices.Equal(items, want) {
						t.Errorf("%d keys of %s under mask %#x, direction %d: not in order", n, name, mask, direction)
					}
				}
			}
		}
	}
}
