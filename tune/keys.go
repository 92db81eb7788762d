package tune

import (
	"math/rand/v2"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A keySet is a supply of keys, of whatever type.
type keySet interface {
	keyBits() int
	len() int
	// entrant returns a sort of these keys under the given profile.
	entrant(payload bool, p *profiles.Profile, threads int) entrant
	// deal picks the keys that entrants sort from now on: arrays of n each.
	deal(n int, r *rand.Rand)
}

// An entrant sorts a copy of the keys that were dealt, and returns the time for
// a key in nanoseconds. If asked to check, it reports whether the result is right.
type entrant func(check bool) (perKey float64, right bool)

// batchKeys is the least keys that are timed at once. Short arrays come many to
// a batch, all different, so that the branch predictor cannot learn them.
const batchKeys = 1 << 16

type keysOf[K order.Key] struct {
	source func(atLeast int) []K

	n           int
	dealt, work []K
	positions   []int
}

func newKeySet[K order.Key](source func(atLeast int) []K) keySet { return &keysOf[K]{source: source} }

// generated returns keys from a distribution whose keys are independent, so
// that any stretch of them is a fresh input.
func generated[K order.Key](d workload.Distribution, r *rand.Rand) keySet {
	var keys []K
	return newKeySet(func(atLeast int) []K {
		if want := atLeast + max(atLeast/4, 4*batchKeys); len(keys) < want {
			keys = make([]K, want)
			workload.Fill(keys, d, r)
		}
		return keys
	})
}

// keySets returns the inputs for a class: an even one, a skewed one, and one
// with many repeats.
func (t *tuner) keySets(class tuning.Class) []keySet {
	r := t.random
	switch {
	case t.own != nil:
		return []keySet{t.own}
	case class.KeyBits == 8:
		return []keySet{generated[uint8](workload.Uniform, r), generated[int8](workload.Normal, r)}
	case class.KeyBits == 16:
		return []keySet{generated[uint16](workload.Uniform, r), generated[int16](workload.Normal, r)}
	case class.KeyBits == 32:
		return []keySet{generated[int32](workload.Uniform, r), generated[float32](workload.Normal, r), generated[uint32](workload.Zipf, r)}
	default:
		return []keySet{generated[uint64](workload.Uniform, r), generated[float64](workload.Normal, r), generated[int64](workload.Zipf, r)}
	}
}

func (k *keysOf[K]) keyBits() int { return 8 * raw.Size[K]() }
func (k *keysOf[K]) len() int     { return len(k.source(0)) }

func (k *keysOf[K]) deal(n int, r *rand.Rand) {
	total := max(batchKeys/n, 1) * n
	source := k.source(total)
	k.n, k.dealt, k.work = n, scratch.Resize(k.dealt, total), scratch.Resize(k.work, total)
	for start := 0; start < total; start += n {
		if n <= len(source) {
			copy(k.dealt[start:start+n], source[r.IntN(len(source)-n+1):])
			continue
		}
		for i := range n {
			k.dealt[start+i] = source[r.IntN(len(source))]
		}
	}
}

func (k *keysOf[K]) entrant(payload bool, p *profiles.Profile, threads int) entrant {
	opts := []sortkernels.Option{withProfile(p), sortkernels.Threads(threads)}
	if !payload {
		sort := sortkernels.GetSortFunction[K](opts...)
		return k.timed(false, func(from, to int) { sort(k.work[from:to]) })
	}
	sort := sortkernels.GetSortWithIdxFunction[K, int](opts...)
	return k.timed(true, func(from, to int) { sort(k.work[from:to], k.positions[from:to]) })
}

func (k *keysOf[K]) timed(payload bool, sort func(from, to int)) entrant {
	return func(check bool) (float64, bool) {
		copy(k.work, k.dealt)
		if payload {
			k.positions = scratch.Resize(k.positions, len(k.work))
			for i := range k.positions {
				k.positions[i] = i
			}
		}
		start := time.Now()
		for from := 0; from < len(k.work); from += k.n {
			sort(from, from+k.n)
		}
		perKey := float64(max(time.Since(start), 1)) / float64(len(k.work))
		for from := 0; check && from < len(k.work); from += k.n {
			sorted, keys := k.work[from:from+k.n], k.dealt[from:from+k.n]
			if payload && !workload.IsStableSortOf(sorted, k.positions[from:], keys, from) || !payload && !workload.IsSortOf(sorted, keys) {
				return perKey, false
			}
		}
		return perKey, true
	}
}
