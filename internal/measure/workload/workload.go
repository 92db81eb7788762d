// Package workload makes keys for tests, the tuner and benchmarks.
package workload

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Distribution names a way of making keys.
type Distribution string

// The distributions.
const (
	Uniform        Distribution = "uniform" // integers over their whole type, floats from -1 to 1
	Unit           Distribution = "unit"    // integers over their positive values, floats from 0 to 1
	RandomBits     Distribution = "random-bits"
	Normal         Distribution = "normal"
	LogNormal      Distribution = "log-normal"
	Zipf           Distribution = "zipf"
	Clustered      Distribution = "clustered"
	NearlySorted   Distribution = "nearly-sorted" // one key in a hundred out of place
	MostlyOne      Distribution = "mostly-one"    // 95% one value
	Outlier        Distribution = "outlier"       // one key far from all the others
	SharedHighBits Distribution = "shared-high-bits"
	SharedLowBits  Distribution = "shared-low-bits"
	Sorted         Distribution = "sorted"
	Reversed       Distribution = "reversed"
	SortedTail     Distribution = "sorted-tail"  // sorted, but for the last hundredth
	Range1000      Distribution = "range-1000"   // a thousand consecutive integers
	FewDistinct    Distribution = "few-distinct" // 16 values, far apart
	TwoValues      Distribution = "two-values"
	AllEqual       Distribution = "all-equal"
	OrganPipe      Distribution = "organ-pipe"
	Sawtooth       Distribution = "sawtooth"
	MostlyZero     Distribution = "mostly-zero"    // 95% zero
	FortyValues    Distribution = "forty-values"   // far apart
	TightClusters  Distribution = "tight-clusters" // of about three keys each, over a wide range
	OneSwap        Distribution = "one-swap"       // sorted, but for one adjacent pair
	GreatestFirst  Distribution = "greatest-first" // sorted, but the greatest key was moved to the front
	FewMisplaced   Distribution = "few-misplaced"  // sorted, but a few keys were moved
	FewRuns        Distribution = "few-runs"       // a few sorted runs, of random lengths
)

// few is the number of misplaced keys, or of runs: more than a special case for
// one or two would cover, and the same at every size.
const few = 4

// All lists every distribution.
var All = []Distribution{
	Uniform, Unit, RandomBits, Normal, LogNormal, Zipf, Clustered, NearlySorted, MostlyOne, Outlier, SharedHighBits,
	SharedLowBits, Sorted, Reversed, SortedTail, Range1000, FewDistinct, TwoValues, AllEqual, OrganPipe, Sawtooth,
	MostlyZero, FortyValues, TightClusters, OneSwap, GreatestFirst, FewMisplaced, FewRuns,
}

// Make returns n keys that depend only on the arguments.
func Make[K order.Key](d Distribution, n int, seed uint64) []K {
	keys := make([]K, n)
	Fill(keys, d, rand.New(rand.NewPCG(seed, uint64(n))))
	return keys
}

// Fill fills keys from d.
func Fill[K order.Key](keys []K, d Distribution, r *rand.Rand) { fill(keys, d, r, drawer[K](d, r)) }

// FillPart fills one part of an input that is made in several. Parts with one
// seed share the values, range or clusters of d, but each has its own keys and,
// if d has an order, is in that order by itself.
func FillPart[K order.Key](keys []K, d Distribution, seed uint64, part int) {
	source := rand.NewPCG(seed, 0)
	r := rand.New(source)
	draw := drawer[K](d, r)
	source.Seed(r.Uint64(), uint64(part))
	fill(keys, d, r, draw)
}

func fill[K order.Key](keys []K, d Distribution, r *rand.Rand, draw func() K) {
	for i := range keys {
		keys[i] = draw()
	}
	n := len(keys)
	if n == 0 {
		return
	}
	switch d {
	case Outlier:
		keys[r.IntN(n)] = scaled[K](0.99)
	case Sorted:
		sortKeys(keys)
	case Reversed:
		sortKeys(keys)
		slices.Reverse(keys)
	case SortedTail:
		sortKeys(keys[:n-1-n/100])
	case NearlySorted:
		sortKeys(keys)
		for range 1 + n/200 {
			i, j := r.IntN(n), r.IntN(n)
			keys[i], keys[j] = keys[j], keys[i]
		}
	case OrganPipe:
		sortKeys(keys[:n/2])
		sortKeys(keys[n/2:])
		slices.Reverse(keys[n/2:])
	case Sawtooth:
		for tooth := range slices.Chunk(keys, 1+n/10) {
			sortKeys(tooth)
		}
	case TightClusters:
		clusterTightly(keys, r)
	case OneSwap:
		sortKeys(keys)
		if n > 1 {
			i := r.IntN(n - 1)
			move(keys, i, i+1)
		}
	case GreatestFirst:
		sortKeys(keys)
		move(keys, n-1, 0)
	case FewMisplaced:
		sortKeys(keys)
		for range few {
			move(keys, r.IntN(n), r.IntN(n))
		}
	case FewRuns:
		sortRuns(keys, r)
	}
}

// move takes out the key at from, and puts it back so that it is at to.
func move[K order.Key](keys []K, from, to int) {
	key := keys[from]
	if from < to {
		copy(keys[from:to], keys[from+1:])
	} else {
		copy(keys[to+1:], keys[to:from])
	}
	keys[to] = key
}

// sortRuns cuts keys into a few runs at random places, and sorts each.
func sortRuns[K order.Key](keys []K, r *rand.Rand) {
	bounds := []int{0, len(keys)}
	for range few - 1 {
		bounds = append(bounds, r.IntN(len(keys)))
	}
	slices.Sort(bounds)
	for i := range few {
		sortKeys(keys[bounds[i]:bounds[i+1]])
	}
}

// clusterTightly keeps a third of the keys, and makes each of the others differ
// from one of those only in the lowest eighth of its bits.
func clusterTightly[K order.Key](keys []K, r *rand.Rand) {
	const meanSize = 3
	lowBits := uint64(1)<<(width[K]()/8) - 1
	for i := 1; i < len(keys); i++ {
		if startsCluster := r.IntN(meanSize) == 0; !startsCluster {
			keys[i] = order.KeyOf[K](order.WordOf(keys[i-1])&^lowBits | r.Uint64()&lowBits)
		}
	}
	Shuffle(keys, r)
}

// sortKeys is the standard library's sort, so that no input depends on the
// code under test.
func sortKeys[K order.Key](keys []K) { slices.Sort(keys) }

func width[K order.Key]() int { return 8 * raw.Size[K]() }

// scaled maps -1 to 1 onto most of an integer type's range.
func scaled[K order.Key](x float64) K {
	if order.IsFloat[K]() {
		return K(x * 1e6)
	}
	offset := int64(math.Ldexp(max(-0.99, min(x, 0.99)), width[K]()-1))
	return order.KeyOf[K](1<<(width[K]()-1) + uint64(offset))
}

func drawer[K order.Key](d Distribution, r *rand.Rand) func() K {
	uniform := func() K {
		if order.IsFloat[K]() {
			return K(2*r.Float64() - 1)
		}
		return K(r.Uint64())
	}
	oneOf := func(n int) func() K {
		values := make([]K, n)
		for i := range values {
			values[i] = uniform()
		}
		return func() K { return values[r.IntN(n)] }
	}
	mostly := func(common K) func() K {
		return func() K {
			if r.IntN(20) == 0 {
				return uniform()
			}
			return common
		}
	}
	lowBits := uint64(1)<<(5*width[K]()/8) - 1

	switch d {
	case Unit:
		if order.IsFloat[K]() {
			return func() K { return K(r.Float64()) }
		}
		return func() K { return K(r.Uint64() >> (65 - width[K]())) }
	case RandomBits:
		return func() K { return order.KeyOf[K](r.Uint64()) }
	case Normal:
		return func() K { return scaled[K](r.NormFloat64() / 8) }
	case LogNormal:
		return func() K { return scaled[K](math.Exp(2*r.NormFloat64()) / 4096) }
	case Zipf:
		zipf := rand.NewZipf(r, 1.1, 1, 1<<30)
		return func() K { return K(zipf.Uint64()) }
	case Clustered:
		var centres [20]float64
		for i := range centres {
			centres[i] = 1.8*r.Float64() - 0.9
		}
		return func() K { return scaled[K](centres[r.IntN(len(centres))] + r.NormFloat64()/1e4) }
	case MostlyOne:
		return mostly(uniform())
	case MostlyZero:
		return mostly(0)
	case Outlier, SharedHighBits:
		high := order.WordOf(scaled[K](-r.Float64())) &^ lowBits
		return func() K { return order.KeyOf[K](high | r.Uint64()&lowBits) }
	case SharedLowBits:
		low := r.Uint64() & lowBits
		return func() K { return order.KeyOf[K](order.WordOf(uniform())&^lowBits | low) }
	case Range1000:
		first := r.Int64N(1 << 20)
		return func() K { return K(first + r.Int64N(1000)) }
	case FewDistinct:
		return oneOf(16)
	case FortyValues:
		return oneOf(40)
	case TwoValues:
		return oneOf(2)
	case AllEqual:
		return oneOf(1)
	default:
		return uniform
	}
}
