package race

import (
	"fmt"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// BatchKeys is about the least keys that are timed at once: too many for a branch
// predictor to learn and enough to dwarf a reading of the clock, yet few enough
// to stay in a second-level cache.
const BatchKeys = 1 << 16

// A Batch is the input of a heat of sorts: arrays of one length, end to end and
// all different. A long array is a batch by itself.
//
// Its contestants work on a copy that they make just before they are timed, so
// keys start in the cache if they fit.
type Batch[K order.Key] struct {
	n      int // keys in an array
	source Source[K]
	dealt  []K
	work   []K // the copy, which the contestants share
}

// NewBatch returns a batch of arrays of n > 0 keys.
func NewBatch[K order.Key](n int, source Source[K]) *Batch[K] {
	b := &Batch[K]{source: source}
	b.Resize(n)
	return b
}

// Resize makes the arrays of the next deal n > 0 keys long. It keeps the memory that b has.
func (b *Batch[K]) Resize(n int) {
	total := max(BatchKeys/n, 1) * n
	b.n, b.dealt, b.work = n, resized(b.dealt, total), resized(b.work, total)
}

func resized[E any](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

// CutIntoBatch returns a batch whose arrays are always the consecutive slices of a column,
// which has at least n keys. It leaves out a shorter slice at the end.
func CutIntoBatch[K order.Key](column []K, n int) *Batch[K] {
	total := len(column) / n * n
	asItIs := func([]K) error { return nil }
	return &Batch[K]{n: n, source: asItIs, dealt: column[:total], work: make([]K, total)}
}

// Len returns the number of keys in all the arrays.
func (b *Batch[K]) Len() int { return len(b.dealt) }

// Arrays returns the number of arrays.
func (b *Batch[K]) Arrays() int { return len(b.dealt) / b.n }

// ArrayLen returns the number of keys in one array.
func (b *Batch[K]) ArrayLen() int { return b.n }

// Keys returns the keys that were last dealt, which the caller must not change.
func (b *Batch[K]) Keys() []K { return b.dealt }

// Deal fills every array anew.
func (b *Batch[K]) Deal() error {
	for array := range slices.Chunk(b.dealt, b.n) {
		if err := b.source(array); err != nil {
			return err
		}
	}
	return nil
}

// Heat returns a heat of contestants on this batch.
func (b *Batch[K]) Heat(contestants ...Contestant) Heat {
	return Heat{Deal: b.Deal, Contestants: contestants}
}

// Sort returns a contestant that calls sort on each array.
func (b *Batch[K]) Sort(name string, sort func(keys []K)) Contestant {
	return b.SelfTimedSort(name, func(keys []K, n int) time.Duration {
		return Time(func() {
			for from := 0; from < len(keys); from += n {
				sort(keys[from : from+n])
			}
		})
	})
}

// SelfTimedSort is like [Batch.Sort] for a sort that takes all the arrays of n
// keys at once, and returns the time that counts.
func (b *Batch[K]) SelfTimedSort(name string, sort func(keys []K, n int) time.Duration) Contestant {
	run := func() (time.Duration, error) {
		copy(b.work, b.dealt)
		return sort(b.work, b.n), nil
	}
	return b.contestant(name, run, func(from, to int) bool {
		return workload.IsSortOf(b.work[from:to], b.dealt[from:to])
	})
}

// Argsort returns a contestant that calls argsort, which must be stable, on each array.
func (b *Batch[K]) Argsort(name string, argsort func(keys []K) []int) Contestant {
	results := make([][]int, b.Arrays())
	run := func() (time.Duration, error) {
		results = resized(results, b.Arrays())
		copy(b.work, b.dealt)
		return Time(func() {
			for i := range results {
				results[i] = argsort(b.work[i*b.n : (i+1)*b.n])
			}
		}), nil
	}
	return b.contestant(name, run, func(from, to int) bool {
		return workload.IsArgsortOf(results[from/b.n], b.dealt[from:to])
	})
}

// contestant returns one whose check asks isRight about the bounds of each array.
func (b *Batch[K]) contestant(name string, run func() (time.Duration, error), isRight func(from, to int) bool) Contestant {
	check := func() error {
		for from := 0; from < b.Len(); from += b.n {
			if !isRight(from, from+b.n) {
				return fmt.Errorf("%s gave %w", name, ErrWrong)
			}
		}
		return nil
	}
	return Contestant{Name: name, Run: run, Check: check}
}
