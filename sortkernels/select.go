package sortkernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Select puts at keys[k] the key that [Sort] would put there, with none that
// sorts after it in front, and none that sorts before it behind. It takes O(n)
// time on average, and panics unless 0 <= k < len(keys).
func Select[K Key](keys []K, k int) { selectKey(engine.Default(), keys, k) }

// PartialSort puts the k least keys, sorted as by [Sort], in keys[:k]. It
// panics unless 0 <= k <= len(keys).
func PartialSort[K Key](keys []K, k int) { partialSort(engine.Default(), keys, k) }

// Partition moves the keys that [Sort] puts before pivot to the front, and
// returns their number. It does not keep their order.
func Partition[K Key](keys []K, pivot K) int {
	return engine.Default().Partition(engine.KeysOf(keys), order.WordOf(pivot))
}

// A SelectFunc is [Select] with options.
type SelectFunc[K Key] func(keys []K, k int)

// A PartialSortFunc is [PartialSort] with options.
type PartialSortFunc[K Key] func(keys []K, k int)

// A PartitionFunc is [Partition] with options.
type PartitionFunc[K Key] func(keys []K, pivot K) int

// GetSelectFunction returns a function that works as [Select] does, in the order
// of a sort with the given options.
func GetSelectFunction[K Key](opts ...Option) SelectFunc[K] {
	p := engine.PlanOf(opts)
	return func(keys []K, k int) { selectKey(p, keys, k) }
}

// GetPartialSortFunction returns a function that works as [PartialSort] does, in
// the order of a sort with the given options.
func GetPartialSortFunction[K Key](opts ...Option) PartialSortFunc[K] {
	p := engine.PlanOf(opts)
	return func(keys []K, k int) { partialSort(p, keys, k) }
}

// GetPartitionFunction returns a function that works as [Partition] does, in the
// order of a sort with the given options.
func GetPartitionFunction[K Key](opts ...Option) PartitionFunc[K] {
	p := engine.PlanOf(opts)
	return func(keys []K, pivot K) int { return p.Partition(engine.KeysOf(keys), order.WordOf(pivot)) }
}

func selectKey[K Key](p *engine.Plan, keys []K, k int) {
	if k < 0 || k >= len(keys) {
		panic(fmt.Sprintf("sortkernels: Select of position %d among %d keys", k, len(keys)))
	}
	p.Select(engine.KeysOf(keys), k)
}

func partialSort[K Key](p *engine.Plan, keys []K, k int) {
	if k < 0 || k > len(keys) {
		panic(fmt.Sprintf("sortkernels: PartialSort of %d among %d keys", k, len(keys)))
	}
	if 0 < k && k < len(keys) {
		p.Select(engine.KeysOf(keys), k-1)
	}
	engine.Sort(p, keys[:k])
}
