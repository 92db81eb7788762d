package race

import (
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Source fills one array with fresh keys.
type Source[K order.Key] func(keys []K) error

// Generated returns a source of keys from a distribution.
func Generated[K order.Key](d workload.Distribution, r *rand.Rand) Source[K] {
	return func(keys []K) error {
		workload.Fill(keys, d, r)
		return nil
	}
}

// Stretches returns a source that copies from random places in pool, and so keeps
// whatever order the keys have there. An array longer than pool is [Sampled].
// The pool must not be empty.
func Stretches[K order.Key](pool []K, r *rand.Rand) Source[K] {
	sample := Sampled(pool, r)
	return func(keys []K) error {
		if len(keys) > len(pool) {
			return sample(keys)
		}
		copy(keys, pool[r.IntN(len(pool)-len(keys)+1):])
		return nil
	}
}

// Sampled returns a source that draws each key from pool, with replacement. The
// pool must not be empty.
func Sampled[K order.Key](pool []K, r *rand.Rand) Source[K] {
	return func(keys []K) error {
		for i := range keys {
			keys[i] = pool[r.IntN(len(pool))]
		}
		return nil
	}
}
