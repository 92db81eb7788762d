package words

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// pivotKiller returns keys on which each of the first rounds of pivots is among
// the least. After McIlroy's adversary, a key gets its value only when the sort
// looks at it: probe reveals where s will look, and leaves s as the sort would.
func pivotKiller(s *wordSorter, n, rounds int, probe func(words []uint64, look func(i int)) (pivot uint64)) []uint64 {
	const undecided = 1 << 40 // plus the key's position in the input
	keys, words := make([]uint64, n), make([]uint64, n)
	for i := range keys {
		keys[i] = undecided + uint64(i)
	}
	copy(words, keys)
	next := uint64(1)
	for range rounds {
		pivot := probe(words, func(i int) {
			if word := words[i]; word >= undecided {
				keys[word-undecided], words[i] = next, next
				next++
			}
		})
		words = words[s.Stages.Partition(words, pivot, identity, &s.partition):]
	}
	return keys
}

// countingPartitions swaps s's stages for the twins, which arrange keys in the same
// way, and counts the keys that they partition.
func countingPartitions(s *wordSorter) *int {
	total, twins := new(int), stage.Twins[uint64]()
	counting := stage.Implementation[uint64]{Target: target.Scalar, Install: func(r *stage.Routines[uint64]) {
		*r = *twins
		r.Partition = func(keys []uint64, pivot uint64, state *stage.PartitionState) int {
			*total += len(keys)
			return twins.Partition(keys, pivot, state)
		}
	}}
	s.Stages = stage.NewTable([]stage.Implementation[uint64]{counting}, target.Scalar, nil)
	return total
}

// The adversaries here are told the seed, which a real sort draws at random.
func TestAdversaries(t *testing.T) {
	const n, rounds = 8000, 100
	positions := make([]uint64, n)
	for i := range positions {
		positions[i] = uint64(i)
	}
	attack := func(t *testing.T, s *wordSorter, probe func([]uint64, func(int)) uint64, sort func([]uint64)) {
		s.frame.Reset()
		s.frame.Limit(0) // any pass but a partition in place would end the attack at once
		s.sampler.Seed(2)
		keys := pivotKiller(s, n, rounds, probe)
		original, work := slices.Clone(keys), countingPartitions(s)
		s.sampler.Seed(2)
		sort(keys)
		checkSorted(t, keys, original)
		// The lower limit shows that the attack worked, the upper that it was cut short.
		if limit := 2 * bits.Len(n) * n; *work < limit*8/10 || *work > limit {
			t.Errorf("%d keys were partitioned, want nearly %d", *work, limit)
		}
	}

	t.Run("pivot", func(t *testing.T) {
		onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
			attack(t, s, func(words []uint64, look func(int)) uint64 {
				ahead, step := s.sampler, len(words)/9
				for i, first := 0, ahead.Below(step); i < 9; i++ {
					look(first + i*step)
				}
				pivot, _ := s.ninther(words)
				return pivot
			}, func(keys []uint64) {
				s.Set(recipe.SampleMinKeys, math.MaxInt)
				s.sort(newPiece(keys, identity))
			})
		})
	})
	t.Run("sampler", func(t *testing.T) {
		onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
			s.narrowNetworkKeys = 0 // the keys that have been decided would fit narrower lanes
			attack(t, s, func(words []uint64, look func(int)) uint64 {
				ahead, picked := s.sampler, make([]uint64, sample.Size(len(words)))
				ahead.Pick(picked, positions[:len(words)])
				for _, i := range picked {
					look(int(i))
				}
				return s.sampler.Draw(s.Stages, words, identity).Pivot()
			}, func(keys []uint64) { s.sort(newPiece(keys, identity)) })
		})
	})
}

func TestEachSortHasItsOwnSeed(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		draw := func() int {
			other := s.NewSorter(0, Limits{})
			defer other.Release()
			return other.sampler.Below(math.MaxInt32)
		}
		if first, second, third := draw(), draw(), draw(); first == second && second == third {
			t.Error("three sorters drew the same number")
		}
	})
}
