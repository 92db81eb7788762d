package sortkernels

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// The types of the functions that the getters return.
type (
	// A SortFunc is [Sort] with its options given.
	SortFunc[K cmp.Ordered] func(keys []K)
	// A SortWithIdxFunc is [SortWithIdx] with its options given.
	SortWithIdxFunc[K cmp.Ordered, I any] func(keys []K, idx []I)
	// A SortWithIdx2Func is [SortWithIdx2] with its options given.
	SortWithIdx2Func[K cmp.Ordered, I, J any] func(keys []K, idx []I, idx2 []J)
	// A SortByFunc is [SortBy] with its options given.
	SortByFunc[E any, K cmp.Ordered] func(items []E, key func(E) K)
	// An ArgsortFunc is [ArgsortInto] with its options given.
	ArgsortFunc[K cmp.Ordered] func(positions []int, keys []K)
	// A SelectFunc is [Select] with its options given.
	SelectFunc[K Key] func(keys []K, k int)
	// A PartialSortFunc is [PartialSort] with its options given.
	PartialSortFunc[K Key] func(keys []K, k int)
	// A PartitionFunc is [Partition] with its options given.
	PartitionFunc[K Key] func(keys []K, pivot K) int
)

// resolved returns one option that stands for a list, and has found its kernels already.
func resolved(opts []Option) []Option {
	if len(opts) == 0 {
		return nil
	}
	p := engine.PlanOf(opts)
	return []Option{func(o *options) { o.Resolved = p }}
}

// GetSortFunction returns [Sort] with the given options.
func GetSortFunction[K cmp.Ordered](opts ...Option) SortFunc[K] {
	opts = resolved(opts)
	return func(keys []K) { Sort(keys, opts...) }
}

// GetSortWithIdxFunction returns [SortWithIdx] with the given options.
func GetSortWithIdxFunction[K cmp.Ordered, I any](opts ...Option) SortWithIdxFunc[K, I] {
	opts = resolved(opts)
	return func(keys []K, idx []I) { SortWithIdx(keys, idx, opts...) }
}

// GetSortWithIdx2Function returns [SortWithIdx2] with the given options.
func GetSortWithIdx2Function[K cmp.Ordered, I, J any](opts ...Option) SortWithIdx2Func[K, I, J] {
	opts = resolved(opts)
	return func(keys []K, idx []I, idx2 []J) { SortWithIdx2(keys, idx, idx2, opts...) }
}

// GetSortByFunction returns [SortBy] with the given options.
func GetSortByFunction[E any, K cmp.Ordered](opts ...Option) SortByFunc[E, K] {
	opts = resolved(opts)
	return func(items []E, key func(E) K) { SortBy(items, key, opts...) }
}

// GetArgsortFunction returns [ArgsortInto] with the given options.
func GetArgsortFunction[K cmp.Ordered](opts ...Option) ArgsortFunc[K] {
	opts = resolved(opts)
	return func(positions []int, keys []K) { ArgsortInto(positions, keys, opts...) }
}

// GetSelectFunction returns [Select] with the given options.
func GetSelectFunction[K Key](opts ...Option) SelectFunc[K] {
	opts = resolved(opts)
	return func(keys []K, k int) { Select(keys, k, opts...) }
}

// GetPartialSortFunction returns [PartialSort] with the given options.
func GetPartialSortFunction[K Key](opts ...Option) PartialSortFunc[K] {
	opts = resolved(opts)
	return func(keys []K, k int) { PartialSort(keys, k, opts...) }
}

// GetPartitionFunction returns [Partition] with the given options.
func GetPartitionFunction[K Key](opts ...Option) PartitionFunc[K] {
	opts = resolved(opts)
	return func(keys []K, pivot K) int { return Partition(keys, pivot, opts...) }
}
