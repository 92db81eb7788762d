package sortkernels

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// The tests here call each pass and fallback directly, so that none goes
// untested because a threshold moved.

type wordSorter = sorter[uint64]

var identity order.Code[uint64]

// onEachSorter runs test with a sorter of each kernel, in miniature.
func onEachSorter(t *testing.T, threads int, test func(t *testing.T, s *wordSorter)) {
	for _, name := range Kernels() {
		t.Run(name, func(t *testing.T) {
			r := withParams(miniature, WithKernel(name)).rule(8, false, 0)
			s := kitOf[uint64](r.kits).sorter(r, defaultOptions.maxScratch, threads, 1<<20)
			defer s.release()
			test(t, s)
		})
	}
}

// A pass sorts a piece, given a sample of it, or declines.
type pass func(s *wordSorter, p *piece[uint64], sample sample[uint64]) bool

// checkPass gives f a sample of other keys than it is to sort, as the worst of
// luck would.
func checkPass(t *testing.T, s *wordSorter, f pass, keys, sampled []uint64, wantTaken bool) {
	t.Helper()
	p := newPiece(slices.Clone(keys), identity)
	if taken := f(s, &p, s.sampler.draw(s.leaves, sampled, identity)); taken != wantTaken {
		t.Fatalf("the pass was taken: %v, want %v", taken, wantTaken)
	}
	if !wantTaken {
		slices.Sort(p.words)
	}
	sameBits(t, "words", p.words, wantSorted(keys, false))
}

func evenlySpaced(n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = ^uint64(0) / uint64(n) * uint64(i)
	}
	return words
}

func TestSpreadSurvivesOverflow(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		for _, crowded := range []uint64{0, 1 << 63, ^uint64(0) - 5000} {
			keys := workload.Make[uint64](workload.Uniform, 3000, 1)
			for i := range keys[100:] {
				keys[i] = crowded + keys[i]%5000
			}
			checkPass(t, s, (*wordSorter).sortBySpreading, keys, evenlySpaced(3000), true)
		}
	})
}

func TestDistributionTakesAnyKeys(t *testing.T) {
	for _, threads := range []int{1, 2, 5} {
		onEachSorter(t, threads, func(t *testing.T, s *wordSorter) {
			middle := evenlySpaced(4000)[1000:3000] // half of all words lie outside
			for i, d := range workload.All {
				checkPass(t, s, (*wordSorter).sortByDistributing, workload.Make[uint64](d, 50+i*211, 2), middle, true)
			}
		})
	}
}

func TestMisleadingSamples(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		wide, narrow := workload.Make[uint64](workload.Uniform, 2000, 3), make([]uint64, 2000)
		for i := range narrow {
			narrow[i] = 100 + wide[i]%50
		}
		checkPass(t, s, (*wordSorter).sortByCounting, narrow, narrow, true)
		checkPass(t, s, (*wordSorter).sortByCounting, append(narrow, ^uint64(0)), narrow, false)
		checkPass(t, s, (*wordSorter).sortDominated, wide, slices.Repeat(wide[:1], 2000), true)

		s.arena.Limit(0)
		checkPass(t, s, (*wordSorter).sortByCounting, narrow, narrow, false)
		checkPass(t, s, (*wordSorter).sortBySpreading, wide, evenlySpaced(2000), false)
		checkPass(t, s, (*wordSorter).sortByDistributing, wide, evenlySpaced(2000), false)
	})
}

func TestTalliesGiveUpCleanly(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		r := rand.New(rand.NewPCG(4, 4))
		values := workload.Make[uint64](workload.Uniform, 40, 4)
		few, sorted := drawFrom(values, 5000, r), wantSorted(values, false)
		byComparing := func(s *wordSorter, p *piece[uint64], _ sample[uint64]) bool {
			return s.tallyByComparing(p.words, identity, sorted)
		}
		byHashing := func(s *wordSorter, p *piece[uint64], _ sample[uint64]) bool {
			return s.tallyByHashing(p.words, identity, len(values))
		}
		for _, f := range []pass{byComparing, byHashing} {
			checkPass(t, s, f, few, few, true)
			checkPass(t, s, f, append(few, 1), few, false)
		}

		var colliding []uint64
		for key := uint64(0); len(colliding) <= maxProbes; key++ {
			if hashSlot(key, 64-8) == 255 {
				colliding = append(colliding, key)
			}
		}
		checkPass(t, s, byHashing, drawFrom(colliding[:maxProbes], 5000, r), few, true)
		checkPass(t, s, byHashing, drawFrom(colliding, 5000, r), few, false)
	})
}

func TestFallbackWhenPassesRunOut(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		for passes := range 3 {
			keys := workload.Make[uint64](workload.LogNormal, 5000, 5)
			p := newPiece(slices.Clone(keys), identity.Reversed())
			p.passes = passes
			s.sort(p)
			sameBits(t, "keys", p.words, wantSorted(keys, true))
		}
	})
}

// More than 2^32 keys leave too few bits for one round of tie-breaking. Wider
// positions than needed stand in for them.
func TestTiesBreakInSeveralRounds(t *testing.T) {
	onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
		const positionBits = 56
		keys := workload.Make[uint64](workload.Uniform, 3000, 6)
		for i := range keys {
			keys[i] &= 0x0101_0101_0101_0101
		}
		words := make([]uint64, len(keys))
		s.leaves.Pack(words, keys, 0, positionBits, positionBits, 0)
		s.sortWords(words)
		breakTies(s, words, keys, 0, positionBits, positionBits)
		for i, position := range wantOrder(keys, false) {
			if got := words[i] & (1<<positionBits - 1); got != uint64(position) {
				t.Fatalf("position %d is %d, want %d", i, got, position)
			}
		}
	})
}

func TestBucketBoundsAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 2000 {
		buckets := 2 + r.IntN(300)
		lo := r.Uint64() >> (1 + r.IntN(63))
		d := leaf.NewDigit(lo, lo+uint64(buckets)+r.Uint64()>>(2+r.IntN(62)), buckets)
		if bucket := 1 + r.IntN(d.Buckets()-1); d.Of(d.Start(bucket)) != bucket || d.Of(d.Start(bucket)-1) != bucket-1 {
			t.Fatalf("%+v: bucket %d does not start at %d", d, bucket, d.Start(bucket))
		}
	}
}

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
		words = words[s.leaves.Partition(words, pivot, identity, &s.partition):]
	}
	return keys
}

// countingPartitions swaps s's leaves for the twins, which arrange keys in the
// same way, and counts the keys that they partition.
func countingPartitions(s *wordSorter) *int {
	routines, total := *leaf.Lookup[uint64](cpu.Scalar), new(int)
	partition := routines.Partition
	routines.Partition = func(keys []uint64, pivot uint64, state *leaf.PartitionState) int {
		*total += len(keys)
		return partition(keys, pivot, state)
	}
	s.leaves = leaf.NewSet(&routines)
	return total
}

func TestAdversaries(t *testing.T) {
	const n, rounds = 8000, 100
	positions := make([]uint64, n)
	for i := range positions {
		positions[i] = uint64(i)
	}
	attack := func(t *testing.T, s *wordSorter, probe func([]uint64, func(int)) uint64, sort func([]uint64)) {
		s.sampler.restart()
		keys := pivotKiller(s, n, rounds, probe)
		want, work := wantSorted(keys, false), countingPartitions(s)
		s.sampler.restart()
		sort(keys)
		sameBits(t, "keys", keys, want)
		// The lower limit shows that the attack worked, the upper that it was cut short.
		if limit := 2 * bits.Len(n) * n; *work < limit*8/10 || *work > limit {
			t.Errorf("%d keys were partitioned, want nearly %d", *work, limit)
		}
	}

	t.Run("pivot", func(t *testing.T) {
		onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
			attack(t, s, func(words []uint64, look func(int)) uint64 {
				ahead, step := s.sampler, len(words)/9
				for i, first := 0, ahead.below(step); i < 9; i++ {
					look(first + i*step)
				}
				pivot, _ := s.ninther(words)
				return pivot
			}, func(keys []uint64) { s.quicksort(keys, 0, ^uint64(0), newPiece(keys, identity).passes) })
		})
	})
	t.Run("sampler", func(t *testing.T) {
		onEachSorter(t, 1, func(t *testing.T, s *wordSorter) {
			s.radix = false
			s.arena.Limit(0) // any other pass would end the attack at once
			attack(t, s, func(words []uint64, look func(int)) uint64 {
				ahead := s.sampler
				for _, i := range ahead.pick(positions[:len(words)]) {
					look(int(i))
				}
				return s.sampler.draw(s.leaves, words, identity).pivot()
			}, func(keys []uint64) { s.sort(newPiece(keys, identity)) })
		})
	})
}
