package scratch

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

const (
	cacheLine = 64
	smallPage = 4 << 10
	hugePage  = 2 << 20

	// minBlock holds all the scratch of a sort of a few hundred keys.
	minBlock = 16 << 10
	// Blocks of over a huge page come in 1<<stepBits sizes for each power of two,
	// so that at most an eighth of one is wasted.
	stepBits = 3
)

// A block is pooled memory. Each size has a pool of its own, so the collector
// frees the large blocks once only small ones are asked for.
type block[T any] struct {
	data []T
	home *Pool[block[T]]
}

// blockPools are those for one type, by the size class of their blocks.
type blockPools[T any] [bits.UintSize << stepBits]Pool[block[T]]

// sizeClass rounds a size up to that of a block, and numbers such sizes.
func sizeClass(size int) (class, rounded int) {
	magnitude := bits.Len(uint(max(size, minBlock) - 1))
	if size <= hugePage {
		return magnitude << stepBits, 1 << magnitude
	}
	shift := magnitude - 1 - stepBits
	steps := (size-1)>>shift + 1
	return (magnitude-2)<<stepBits + steps, steps << shift
}

// footprint returns how much is allocated for a block of the given size.
func footprint(size int) int {
	if size >= hugePage {
		return size + hugePage // so that it can start on one
	}
	return size
}

// plainBlocks hold no pointers. Words are aligned for any element type.
var plainBlocks blockPools[uint64]

func plainBlock(size int) *block[uint64] {
	class, size := sizeClass(size)
	b := plainBlocks[class].Get()
	if b.home == nil {
		memory, skip := make([]uint64, footprint(size)/8), 0
		if size >= hugePage {
			skip = int(-raw.Address(memory)%hugePage) / 8
		}
		b.data, b.home = memory[skip:][:size/8], &plainBlocks[class]
		faultIn(b.data)
	}
	return b
}

// pointerBlock returns a block of which n elements will be used.
func pointerBlock[T any](n int) *block[T] {
	class, size := sizeClass(n * raw.Size[T]())
	home := &Global[blockPools[T]]()[class]
	b := home.Get()
	if b.home == nil {
		b.data, b.home = Make[T](size/raw.Size[T]()), home
	}
	b.data = b.data[:n]
	return b
}

// A loan is a block of elements that hold pointers.
type loan interface{ clearAndReturn() }

func (b *block[T]) clearAndReturn() {
	raw.Clear(b.data) // or the pool would keep the caller's objects alive
	b.home.Put(b)
}

// Make is make, for a slice that its owner keeps. A long one is on huge pages.
func Make[T any](n int) []T {
	s := make([]T, n)
	faultIn(s)
	return s
}

// faultIn puts fresh memory on huge pages, since a scatter writes to more pages at
// once than the TLB holds small ones. It touches each page here, where the goroutine
// can be preempted; one call into assembly might otherwise wait for a thousand.
func faultIn[T any](s []T) {
	size := raw.Extent(s)
	if size < hugePage {
		return
	}
	adviseHugePages(raw.Address(s), size)
	var zero T
	for i := 0; i < len(s); i += max(smallPage/raw.Size[T](), 1) {
		s[i] = zero
	}
}
