package scratch

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

func TestEachSizeClassHasOneSize(t *testing.T) {
	r, sizes := rand.New(rand.NewPCG(1, 1)), map[int]int{}
	for range 100_000 {
		size := 1 + r.IntN(1<<r.IntN(31))
		class, rounded := sizeClass(size)
		if again, same := sizeClass(rounded); again != class || same != rounded {
			t.Fatalf("%d rounds to %d, and that to %d", size, rounded, same)
		}
		if rounded < size || size > hugePage && rounded > size+size/8 || sizes[class] != 0 && sizes[class] != rounded {
			t.Fatalf("%d rounds to %d, in the class of %d", size, rounded, sizes[class])
		}
		sizes[class] = rounded
	}
}

func TestLentArraysAreApartAndAligned(t *testing.T) {
	type level struct {
		mark Mark
		lent []uint16
	}
	r, f := rand.New(rand.NewPCG(2, 2)), OpenFrame()
	defer f.Close()
	var stack []level
	for range 2000 {
		if r.IntN(3) == 0 && len(stack) > 0 {
			height := r.IntN(len(stack))
			f.Rewind(stack[height].mark)
			stack = stack[:height]
		}
		mark := f.Mark()
		lent := Borrow[uint16](f, 1+r.IntN(1<<r.IntN(19)))
		if raw.Address(lent)%cacheLine != 0 || slices.ContainsFunc(stack, func(l level) bool { return raw.Overlap(l.lent, lent) }) {
			t.Fatalf("%d elements at %#x are misaligned, or lent twice", len(lent), raw.Address(lent))
		}
		stack = append(stack, level{mark, lent})
	}
}

func TestReserveKeepsTheLimit(t *testing.T) {
	var f Frame
	Borrow[byte](&f, 1)
	f.Reset()
	f.Limit(0)
	if f.Reserve(cacheLine) {
		t.Error("a frame that may take nothing lends the block that it kept")
	}
	f.Limit(100 << 10)
	if !f.Reserve(64<<10) || f.Reserve(65<<10) {
		t.Error("100 KiB should allow a block of 64, and none of 128")
	}
}
