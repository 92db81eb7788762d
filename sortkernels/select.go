package sortkernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Select puts at keys[k] the key that [Sort] would put there, with none that
// sorts after it in front, and none that sorts before it behind. It takes O(n)
// time on average, and panics unless 0 <= k < len(keys).
func Select[K Key](keys []K, k int, opts ...Option) {
	if k < 0 || k >= len(keys) {
		panic(fmt.Sprintf("sortkernels: Select of position %d among %d keys", k, len(keys)))
	}
	engine.OrDefault(planOf(opts)).Select(engine.KeysOf(keys), k)
}

// PartialSort puts the k least keys, sorted as by [Sort], in keys[:k]. It
// panics unless 0 <= k <= len(keys).
func PartialSort[K Key](keys []K, k int, opts ...Option) {
	if k < 0 || k > len(keys) {
		panic(fmt.Sprintf("sortkernels: PartialSort of %d among %d keys", k, len(keys)))
	}
	p := engine.OrDefault(planOf(opts))
	if 0 < k && k < len(keys) {
		p.Select(engine.KeysOf(keys), k-1)
	}
	engine.Sort(p, keys[:k])
}

// Partition moves the keys that [Sort] puts before pivot to the front, and
// returns their number. It does not keep their order.
func Partition[K Key](keys []K, pivot K, opts ...Option) int {
	return engine.OrDefault(planOf(opts)).Partition(engine.KeysOf(keys), order.WordOf(pivot))
}
