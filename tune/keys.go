package tune

import (
	"fmt"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// An input is a supply of keys, of whatever type.
type input interface {
	// heat returns a contestant for each encoded profile, on arrays of the given shape.
	heat(shape shape, payload bool, encoded [][]byte) race.Heat
}

// A shape is how long the arrays are, and how many threads sort one.
type shape struct{ n, threads int }

// generatedInputs returns even keys first, and then skewed ones, floats, and keys
// with many repeats, so that no choice suits only one generator.
func (t *tuner) generatedInputs(keyBits int) []input {
	r := t.random
	switch keyBits {
	case 8:
		return []input{generated[uint8](workload.Uniform, r), generated[int8](workload.Normal, r), generated[uint8](workload.Zipf, r)}
	case 16:
		return []input{generated[uint16](workload.Uniform, r), generated[int16](workload.Normal, r), generated[uint16](workload.Zipf, r)}
	case 32:
		return wideInputs[uint32, int32, float32](r)
	default:
		return wideInputs[uint64, int64, float64](r)
	}
}

func wideInputs[Unsigned, Signed, Float sortkernels.Key](r *rand.Rand) []input {
	return []input{
		generated[Unsigned](workload.Uniform, r), generated[Signed](workload.Normal, r),
		generated[Float](workload.Uniform, r), generated[Signed](workload.Zipf, r),
	}
}

// A pool is an input that deals stretches of its keys, which is far cheaper than
// making keys anew for each round.
type pool[K sortkernels.Key] struct {
	keys         []K
	distribution workload.Distribution // empty for the caller's keys, which cannot grow
	random       *rand.Rand
}

// generated returns keys from a distribution that has no order, so that any
// stretch of them is as good as a new input.
func generated[K sortkernels.Key](d workload.Distribution, r *rand.Rand) input {
	return &pool[K]{distribution: d, random: r}
}

// spareKeys is how much longer a pool is than an array, so that rounds differ.
const spareKeys = 4 * race.BatchKeys

// source returns a source of arrays of n keys.
func (p *pool[K]) source(n int) race.Source[K] {
	if p.distribution != "" && len(p.keys) < n+spareKeys {
		p.keys = make([]K, n+2*spareKeys) // with room for somewhat longer arrays
		workload.Fill(p.keys, p.distribution, p.random)
	}
	return race.Stretches(p.keys, p.random)
}

func (p *pool[K]) heat(shape shape, payload bool, encoded [][]byte) race.Heat {
	batch := race.NewBatch(shape.n, p.source(shape.n))
	contestant := func(name string, opts ...sortkernels.Option) race.Contestant {
		return batch.Sort(name, sortkernels.GetSortFunction[K](opts...))
	}
	if payload {
		pairs := race.WithIdx[int](batch)
		contestant = func(name string, opts ...sortkernels.Option) race.Contestant {
			return pairs.SortWithIdx(name, sortkernels.GetSortWithIdxFunction[K, int](opts...))
		}
	}
	var contestants []race.Contestant
	for _, profile := range encoded {
		name := fmt.Sprintf("a sort of %d keys of type %T under the profile %s", shape.n, K(0), profile)
		contestants = append(contestants, contestant(name, sortkernels.WithProfile(profile), sortkernels.Threads(shape.threads)))
	}
	return batch.Heat(contestants...)
}
