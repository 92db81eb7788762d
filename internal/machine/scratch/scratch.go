// Package scratch provides working memory that is reused from sort to sort,
// since fresh pages cost more in faults than a radix pass gains.
package scratch

import (
	"reflect"
	"sync"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

const (
	cacheLine = 64
	smallPage = 4 << 10
	heapPage  = 8 << 10 // the runtime rounds large allocations up to this
	hugePage  = 2 << 20
)

// A Pool is a sync.Pool of *T.
type Pool[T any] struct{ pool sync.Pool }

// A filler takes the slot that a sync.Pool keeps private to each processor. A
// buffer left there is missed once the goroutine moves, and is allocated again.
type filler struct{}

// Get returns a pooled T, or else a zero one.
func (p *Pool[T]) Get() *T {
	for {
		switch v := p.pool.Get().(type) {
		case *T:
			return v
		case nil:
			return new(T)
		}
	}
}

// Put gives v back.
func (p *Pool[T]) Put(v *T) {
	p.pool.Put((*filler)(nil))
	p.pool.Put(v)
}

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
	if size := raw.Extent(buf); size >= 2*hugePage {
		adviseHugePages(raw.Address(buf), size)
		// Fault the pages in here, where the goroutine can be preempted. One call
		// of a scatter might otherwise wait for a thousand of them.
		var zero T
		for i := 0; i < n; i += max(smallPage/raw.Size[T](), 1) {
			buf[i] = zero
		}
	}
	return buf
}
