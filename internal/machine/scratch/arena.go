package scratch

import "github.com/lanesort/lanesort/internal/machine/raw"

// An Arena is pointer-free memory that one step of a sort carves up.
type Arena struct {
	memory    []uint64
	free      []byte
	limit     int
	allowance int // what it may still allocate
}

// Size returns how much of an Arena n elements of T take. It is 64 bits wide so
// that sums of sizes cannot overflow.
func Size[T any](n int) int64 {
	return (int64(n)*int64(raw.Size[T]()) + cacheLine - 1) &^ (cacheLine - 1)
}

// Limit bounds the bytes that a holds from now on. Memory that it outgrows
// counts too, since the collector may not free that in time.
func (a *Arena) Limit(bytes int) {
	a.limit, a.allowance = bytes, (bytes-8*len(a.memory))&^(heapPage-1)
}

// Allows reports whether Reset would succeed.
func (a *Arena) Allows(size int64) bool {
	return size <= int64(min(8*len(a.memory), a.limit)) || size+cacheLine <= int64(a.allowance)
}

// Reset frees everything taken so far and makes room for size bytes. It
// reports false if that would pass the limit.
func (a *Arena) Reset(size int64) bool {
	if !a.Allows(size) {
		return false
	}
	if size > int64(8*len(a.memory)) {
		a.grow(int(min(2*size, int64(a.allowance-cacheLine))))
	}
	a.free = raw.Bytes(a.memory)
	return true
}

func (a *Arena) grow(size int) {
	// A scatter writes to more pages at once than the TLB holds small ones.
	align := cacheLine
	if size >= hugePage/4 && size <= a.allowance-2*hugePage {
		size, align = (size+hugePage-1)&^(hugePage-1), hugePage
	}
	a.allowance -= (size + align + heapPage - 1) &^ (heapPage - 1)
	memory := make([]uint64, (size+align)/8)
	skip := int(-raw.Address(memory)%uintptr(align)) / 8
	a.memory = memory[skip:][:size/8]
	if align == hugePage {
		adviseHugePages(raw.Address(a.memory), uintptr(size))
	}
}

// Take returns n elements of unspecified value, starting on a cache line.
func Take[T any](a *Arena, n int) []T {
	size := Size[T](n)
	taken := a.free[:size]
	a.free = a.free[size:]
	return raw.Slice[T](taken)[:n]
}
