package tune

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// An input is a supply of keys, of whatever type.
type input interface {
	// deal makes new arrays of n keys.
	deal(n int) error
	// contestant returns a sort of the arrays last dealt, under an encoded profile.
	contestant(profile []byte, payload bool, threads int) race.Contestant
}

// A supply is an input of one type. It keeps its memory from race to race.
type supply[K sortkernels.Key] struct {
	pairs      race.Pairs[K, int]
	beforeDeal func()
}

func newSupply[K sortkernels.Key](source race.Source[K], beforeDeal func()) input {
	return supply[K]{race.WithIdx[int](race.NewBatch(1, source)), beforeDeal}
}

func (s supply[K]) deal(n int) error {
	s.beforeDeal()
	s.pairs.Resize(n)
	return s.pairs.Deal()
}

func (s supply[K]) contestant(profile []byte, payload bool, threads int) race.Contestant {
	name := fmt.Sprintf("a sort of keys of type %T under the profile %s", K(0), profile)
	opts := []sortkernels.Option{sortkernels.WithProfile(profile), sortkernels.Threads(threads)}
	if payload {
		return s.pairs.SortWithIdx(name, sortkernels.GetSortWithIdxFunction[K, int](opts...))
	}
	return s.pairs.Sort(name, sortkernels.GetSortFunction[K](opts...))
}

// inputs are what one width is tuned on.
type inputs struct {
	typical []input
	even    []input // none if the caller's keys are all that matters
}

// generatedInputs returns integers, and floats where the width has them.
func (t *tuner) generatedInputs(keyBits int) inputs {
	switch r := t.random; keyBits {
	case 8:
		return inputs{[]input{shaped[int8](r)}, uniform[uint8](r)}
	case 16:
		return inputs{[]input{shaped[int16](r)}, uniform[uint16](r)}
	case 32:
		return inputs{[]input{shaped[int32](r), shaped[float32](r)}, uniform[uint32](r)}
	default:
		return inputs{[]input{shaped[int64](r), shaped[float64](r)}, uniform[uint64](r)}
	}
}

func uniform[K sortkernels.Key](r *rand.Rand) []input {
	return []input{newSupply(race.Generated[K](workload.Uniform, r), func() {})}
}

// shaped returns an input that has a new shape in every deal.
func shaped[K sortkernels.Key](r *rand.Rand) input {
	shape := new(workload.Shape[K])
	fill := func(keys []K) error {
		shape.Fill(keys)
		return nil
	}
	return newSupply(fill, func() { shape.Draw(r) })
}

// A band is a range of lengths, and how many threads sort an array.
type band struct{ from, to, threads int }

// bandFactor is the most that the lengths of a band differ, so that its rounds cost about alike.
const bandFactor = 4

// bands cuts a range of lengths into bands. One that lies beyond the longest array is moved to it.
func (t *tuner) bands(from, to, threads int) []band {
	to = min(to, t.longest)
	var bands []band
	for n := min(from, to/2); n < to; n *= bandFactor {
		bands = append(bands, band{n, min(n*bandFactor, to), threads})
	}
	return bands
}

// length draws one that is as likely to fall in one octave as in another.
func (b band) length(r *rand.Rand) int {
	return int(float64(b.from) * math.Pow(float64(b.to)/float64(b.from), r.Float64()))
}

// weight is a band's claim on the time. The error of a mean over bands is least if that
// grows with the root of the cost of a round.
func (b band) weight() float64 { return math.Sqrt(max(float64(b.to)/race.BatchKeys, 1)) }
