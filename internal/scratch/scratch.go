// Package scratch provides working memory that is reused from sort to sort,
// since fresh pages cost more in faults than a radix pass gains.
package scratch

import (
	"reflect"
	"sync"

	"github.com/lanesort/lanesort/internal/raw"
)

// A Pool is a sync.Pool of *T.
type Pool[T any] struct{ pool sync.Pool }

// Get returns a pooled T, or else a zero one.
func (p *Pool[T]) Get() *T {
	if v, ok := p.pool.Get().(*T); ok {
		return v
	}
	return new(T)
}

// Put gives v back.
func (p *Pool[T]) Put(v *T) { p.pool.Put(v) }

var pools sync.Map

// PoolOf returns the process's pool of T, for generic code, which cannot
// declare a variable for each of its instances.
func PoolOf[T any]() *Pool[T] {
	p, ok := pools.Load(reflect.TypeFor[T]())
	if !ok {
		p, _ = pools.LoadOrStore(reflect.TypeFor[T](), new(Pool[T]))
	}
	return p.(*Pool[T])
}

// Resize returns n elements of unspecified value, in buf's memory if they fit.
func Resize[T any](buf []T, n int) []T {
	if n <= cap(buf) {
		return buf[:n]
	}
	// The headroom keeps a run of slightly longer inputs from allocating each time.
	buf = make([]T, n, n+n/8)
	if size := cap(buf) * raw.Size[T](); size >= 2*hugePage {
		adviseHugePages(raw.Address(buf), uintptr(size))
	}
	return buf
}

const (
	cacheLine = 64
	hugePage  = 2 << 20
)

// An Arena is pointer-free memory that one step of a sort carves up.
type Arena struct {
	memory []uint64
	free   []byte
}

// Size returns how much of an Arena n elements of T take.
func Size[T any](n int) int { return (n*raw.Size[T]() + cacheLine - 1) &^ (cacheLine - 1) }

// Reset frees everything taken so far and makes room for size bytes. It
// reports false if that would take more than limit bytes.
func (a *Arena) Reset(size, limit int) bool {
	if size > limit-cacheLine {
		return false
	}
	if size > len(a.memory)*8 {
		a.grow(min(size+size/2, limit-cacheLine), limit)
	}
	a.free = raw.Bytes(a.memory)
	return true
}

func (a *Arena) grow(size, limit int) {
	// A scatter writes to more pages at once than the TLB holds small ones.
	align := cacheLine
	if rounded := (size + hugePage - 1) &^ (hugePage - 1); size >= hugePage/4 && rounded <= limit-hugePage {
		size, align = rounded, hugePage
	}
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
