// Package nas is the Integer Sort problem of the NAS Parallel Benchmarks 3.4
// (NASA Ames): its key generator, and the ranks that it publishes as a check.
package nas

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
)

// A Class is one size of the problem.
type Class struct {
	Name             string
	KeysLog2, MaxLog int
	checks           [5]check
}

// A check says how many keys are less than the one at index, in iteration t:
// rank + sign*t.
type check struct{ index, rank, sign int64 }

// The classes.
var (
	S = Class{"S", 16, 11, [5]check{{48427, 0, 1}, {17148, 18, 1}, {23627, 346, 1}, {62548, 64917, -1}, {4431, 65463, -1}}}
	A = Class{"A", 23, 19, [5]check{
		{2112377, 104 - 1, 1}, {662041, 17523 - 1, 1}, {5336171, 123928 - 1, 1}, {3642833, 8288932 + 1, -1}, {4250760, 8388264 + 1, -1},
	}}
	B = Class{"B", 25, 21, [5]check{
		{41869, 33422937, -1}, {812306, 10244, 1}, {5102857, 59149, 1}, {18232239, 33135281, -1}, {26860214, 99, 1},
	}}
)

const (
	seed       = 314159265
	multiplier = 1220703125
	mask       = 1<<46 - 1
	iterations = 10

	// A key is the leading bits of the sum of some draws.
	drawsPerKey = 4
	sumBits     = 48
)

// Keys returns one of p ranks' keys, and the global index of the first.
func (c Class) Keys(rank, p int) (keys []int32, first int64) {
	first, end := int64(rank)<<c.KeysLog2/int64(p), int64(rank+1)<<c.KeysLog2/int64(p)
	// Skip the earlier ranks' draws, by squaring. Overflow spoils only bits above the mask.
	state := uint64(seed)
	for power, draws := uint64(multiplier), drawsPerKey*first; draws > 0; power, draws = power*power, draws/2 {
		if draws%2 == 1 {
			state *= power
		}
	}
	keys = make([]int32, end-first)
	for i := range keys {
		var sum uint64
		for range drawsPerKey {
			state = state * multiplier & mask
			sum += state
		}
		keys[i] = int32(sum >> (sumBits - c.MaxLog))
	}
	return keys, first
}

// Verify runs the ten iterations with sort, which must keep each rank's length,
// and compares the results with the 50 published ranks. It is collective.
func (c Class) Verify(world *comm.Comm, sort func(keys []int32) error) error {
	keys, first := c.Keys(world.Rank(), world.Size())
	holds := func(index int64) bool { return first <= index && index < first+int64(len(keys)) }
	sorted := make([]int32, len(keys))
	for t := int64(1); t <= iterations; t++ {
		for index, key := range map[int64]int64{t: t, t + iterations: 1<<c.MaxLog - t} {
			if holds(index) {
				keys[index-first] = int32(key)
			}
		}
		copy(sorted, keys)
		if err := sort(sorted); err != nil {
			return err
		}

		// For each check: its key, and the sorted keys at and before its rank.
		var found [len(c.checks)][3]int32
		for i, check := range c.checks {
			rank := check.rank + check.sign*t
			for j, place := range []struct {
				in    []int32
				index int64
			}{{keys, check.index}, {sorted, rank}, {sorted, rank - 1}} {
				if holds(place.index) {
					found[i][j] = place.in[place.index-first] + 1 // so that 0 is below every key
				}
			}
			if err := comm.Allreduce(world, found[i][:], comm.Sum); err != nil {
				return err
			}
			if key, at, before := found[i][0], found[i][1], found[i][2]; at != key || before >= key {
				return fmt.Errorf("NAS class %s, iteration %d: key %d does not have rank %d", c.Name, t, key-1, rank)
			}
		}
	}
	return nil
}
