// Package scratch provides working memory that is reused from sort to sort,
// since fresh pages cost more in faults than a radix pass gains.
//
// All of it is borrowed from a [Frame].
package scratch

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A Frame lends the temporary arrays of one piece of work. It is a stack: what
// was borrowed since a Mark goes back at once, and is lent again while it is
// still in cache. A nil Frame allocates for good. The zero Frame is ready to use.
type Frame struct {
	blocks []*block[uint64] // those that are lent from, and then the idle ones
	top    Mark
	loans  []loan

	limited bool
	budget  int // the bytes that it may still take, if limited
}

// A Mark is a height of a Frame's stack.
type Mark struct {
	blocks int // how many are lent from
	words  int // how much of the last of those
}

var frames Pool[Frame]

// OpenFrame returns a frame that has lent nothing, and must be closed.
func OpenFrame() *Frame { return frames.Get() }

// Close takes back all that f has lent, and ends its use.
func (f *Frame) Close() {
	f.Reset()
	frames.Put(f)
}

// Reset takes back all that f has lent, and lifts its limit.
func (f *Frame) Reset() {
	for _, l := range f.loans {
		l.clearAndReturn()
	}
	clear(f.loans)
	f.loans, f.top, f.limited = f.loans[:0], Mark{}, false
	f.keep(keptBytes)
}

// keptBytes stay with a frame that is reset, which spares short sorts the pools.
const keptBytes = 256 << 10

// keep gives back all but some bytes' worth of blocks, and returns how many are left over.
func (f *Frame) keep(bytes int) int {
	kept := f.blocks[:0]
	for _, b := range f.blocks {
		if size := footprint(8 * len(b.data)); size <= bytes {
			kept, bytes = append(kept, b), bytes-size
		} else {
			b.home.Put(b)
		}
	}
	clear(f.blocks[len(kept):])
	f.blocks = kept
	return bytes
}

// Limit bounds the bytes that f, which has lent nothing, may take until it is reset.
func (f *Frame) Limit(bytes int) { f.limited, f.budget = true, f.keep(bytes) }

// Mark returns the present height of f.
func (f *Frame) Mark() Mark { return f.top }

// Rewind takes back the pointer-free arrays that were borrowed since m.
func (f *Frame) Rewind(m Mark) { f.top = m }

// Size returns how much of a Frame n elements of T take. It is 64 bits wide so
// that sums of sizes cannot overflow.
func Size[T any](n int) int64 {
	return (int64(n)*int64(raw.Size[T]()) + cacheLine - 1) &^ (cacheLine - 1)
}

// Reserve makes room for arrays whose Sizes add up to size. It reports false if
// that would pass the limit.
func (f *Frame) Reserve(size int64) bool {
	const maxSize = math.MaxInt / 4 * 3 // leaves room to round it up to a block, and to align that
	if size > maxSize {
		return false
	}
	words := int(size / 8)
	if f.top.blocks > 0 && f.top.words+words <= len(f.blocks[f.top.blocks-1].data) {
		return true
	}
	next := f.top.blocks
	i := next
	for i < len(f.blocks) && len(f.blocks[i].data) < words {
		i++
	}
	if i == len(f.blocks) && !f.grow(int(size)) {
		return false
	}
	f.blocks[next], f.blocks[i] = f.blocks[i], f.blocks[next]
	f.top = Mark{blocks: next + 1}
	return true
}

// tlbBytes is about what the first-level TLB reaches with small pages.
const tlbBytes = 64 * smallPage

func (f *Frame) grow(size int) bool {
	affords := func(size int) bool { return !f.limited || footprint(size) <= f.budget }
	_, size = sizeClass(size)
	if size > tlbBytes && affords(hugePage) {
		size = max(size, hugePage)
	}
	if !affords(size) {
		return false
	}
	f.budget -= footprint(size)
	f.blocks = append(f.blocks, plainBlock(size))
	return true
}

// Borrow returns n elements of unspecified value. Those without pointers start on
// a cache line. If f has a limit, their room must have been reserved.
func Borrow[T any](f *Frame, n int) []T {
	size := Size[T](n)
	if f == nil || size == 0 {
		return make([]T, n)
	}
	if raw.HasPointers[T]() {
		b := pointerBlock[T](n)
		f.loans = append(f.loans, b)
		return b.data[:n:n]
	}
	return raw.View[T](f.take(size))[:n:n]
}

// Numbers is a faster Borrow, for a frame that is not nil.
func Numbers[T raw.Number](f *Frame, n int) []T { return raw.Slice[T](f.take(Size[T](n)))[:n:n] }

func (f *Frame) take(size int64) []uint64 {
	if !f.Reserve(size) {
		panic("scratch: more was borrowed than the limit or the address space allows")
	}
	words := f.blocks[f.top.blocks-1].data[f.top.words:][:size/8]
	f.top.words += len(words)
	return words
}
