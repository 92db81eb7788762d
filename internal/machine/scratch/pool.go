package scratch

import (
	"reflect"
	"sync"
)

// A Pool is a sync.Pool of *T. It is for state of a fixed size: an array that grew
// with one large input would be kept alive by every small one.
type Pool[T any] struct{ pool sync.Pool }

// A filler takes the slot that a sync.Pool keeps private to each processor. A
// value left there is missed once the goroutine moves, and is allocated again.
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

var globals sync.Map

// Global returns the process's one T. It is for generic code, which cannot
// declare a variable for each of its instances.
func Global[T any]() *T {
	v, ok := globals.Load(reflect.TypeFor[T]())
	if !ok {
		v, _ = globals.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return v.(*T)
}
