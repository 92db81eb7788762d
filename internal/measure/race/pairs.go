package race

import (
	"time"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Pairs is a batch whose keys each carry their position in it.
type Pairs[K order.Key, I constraints.Signed] struct {
	*Batch[K]
	idx *[]I
}

// WithIdx gives the keys of b positions of type I, which must hold b.Len().
func WithIdx[I constraints.Signed, K order.Key](b *Batch[K]) Pairs[K, I] {
	return Pairs[K, I]{b, new([]I)}
}

// positions follows the length of the batch, which may be resized.
func (p Pairs[K, I]) positions() []I {
	*p.idx = resized(*p.idx, p.Len())
	return *p.idx
}

// SortWithIdx returns a contestant that calls sort, which must be stable, on each array.
func (p Pairs[K, I]) SortWithIdx(name string, sort func(keys []K, idx []I)) Contestant {
	return p.SelfTimedSortWithIdx(name, func(keys []K, idx []I, n int) time.Duration {
		return Time(func() {
			for from := 0; from < len(keys); from += n {
				sort(keys[from:from+n], idx[from:from+n])
			}
		})
	})
}

// SelfTimedSortWithIdx is like [Pairs.SortWithIdx] for a sort that takes all the
// arrays of n pairs at once, and returns the time that counts.
func (p Pairs[K, I]) SelfTimedSortWithIdx(name string, sort func(keys []K, idx []I, n int) time.Duration) Contestant {
	run := func() (time.Duration, error) {
		copy(p.work, p.dealt)
		idx := p.positions()
		for i := range idx {
			idx[i] = I(i)
		}
		return sort(p.work, idx, p.n), nil
	}
	return p.contestant(name, run, func(from, to int) bool {
		return workload.IsStableSortOf(p.work[from:to], p.positions()[from:to], p.dealt[from:to], I(from))
	})
}
