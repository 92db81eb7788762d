package hypercube

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// Two pivots divide keys into five bands. Keys equal to a pivot have bands of
// their own, so that a search advances however many duplicates there are.
const (
	belowLow = iota
	atLow
	between
	atHigh
	aboveHigh
	bandCount
)

// bands holds the length of each band on one rank.
type bands [bandCount]int64

// A tally counts one rank's keys against a pivot.
type tally struct{ less, equal int64 }

// selectKey returns the key that would be at the given index if the group's
// keys were in ascending order, and every rank's tally against it. It leaves
// keys partitioned into those less than it, those equal to it, and the rest.
//
// This is Floyd and Rivest's selection. Each round draws two pivots from a
// sample, close either side of the index, and goes on in the band that holds it.
func selectKey[K Key](g *group, keys []K, index int64) (K, []tally, error) {
	var (
		candidates = slices.Clone(g.held) // on each rank; the caller's are keys
		tallies    = make([]tally, g.Size())
		all        = make([]bands, g.Size())
		sample     []K
		err        error
	)
	for round := uint64(0); ; round++ {
		stride := sampleStride(ranks.Sum(candidates), g.Size())
		sample, _, err = comm.Allgatherv(g.Comm, drawSample(keys, candidates, g.Rank(), stride, round), sample)
		if err != nil {
			return 0, nil, err
		}
		low, high := pivotsAround(sample, index, stride)
		mine := partitionBands(keys, low, high)
		if err := comm.Allgather(g.Comm, []bands{mine}, all); err != nil {
			return 0, nil, err
		}

		var band int
		band, index = locate(all, index)
		for rank := range all {
			tallies[rank].less += ranks.Sum(all[rank][:band])
			tallies[rank].equal = all[rank][band]
			candidates[rank] = all[rank][band]
		}
		switch band {
		case atLow:
			return low, tallies, nil
		case atHigh:
			return high, tallies, nil
		}
		keys = keys[ranks.Sum(mine[:band]):][:mine[band]]
	}
}

// locate returns the band that holds the key at index, and its index there.
func locate(all []bands, index int64) (int, int64) {
	for band := range aboveHigh {
		var n int64
		for rank := range all {
			n += all[rank][band]
		}
		if index < n {
			return band, index
		}
		index -= n
	}
	return aboveHigh, index
}

// sampleStride returns how many of n candidates each sampled key stands for.
//
// A sample of s keys leaves about 3/√s of the candidates for the next round.
// Every rank sorts it, so it stays small beside a rank's keys; but it grows
// with the group, so that the number of rounds does not.
func sampleStride(n int64, groupSize int) int64 {
	const least, most, keysPerSample = 512, 4096, 64
	size := max(min(n/int64(groupSize)/keysPerSample, most), least, int64(groupSize))
	return (n + size - 1) / size
}

// drawSample returns the caller's part of a sample that has one key from each
// run of stride candidates, counting through the ranks. The place in a run
// looks random, to defeat periodic input, but all ranks compute the same.
func drawSample[K Key](keys []K, candidates []int64, rank int, stride int64, round uint64) []K {
	first, n := ranks.Sum(candidates[:rank]), ranks.Sum(candidates)
	end := first + int64(len(keys))
	sample := make([]K, 0, int64(len(keys))/stride+2)
	var random rand.PCG
	for run := first - first%stride; run < end; run += stride {
		random.Seed(uint64(run), round)
		if at := run + int64(random.Uint64()%uint64(min(stride, n-run))); first <= at && at < end {
			sample = append(sample, keys[at-first])
		}
	}
	return sample
}

// pivotsAround returns two keys of the sample between which the candidate at
// index very likely lies. If all candidates are in the sample, both are it.
func pivotsAround[K Key](sample []K, index, stride int64) (low, high K) {
	sortkernels.Sort(sample)
	at, margin := int(index/stride), 0
	if stride > 1 {
		margin = int(1.5 * math.Sqrt(float64(len(sample)))) // three standard deviations at least
	}
	return sample[max(at-margin, 0)], sample[min(at+margin, len(sample)-1)]
}

// partitionBands arranges keys into the five bands. Only the first two passes
// are long: the others see just the keys from low to high.
func partitionBands[K Key](keys []K, low, high K) bands {
	var b bands
	start := sortkernels.Partition(keys, low)
	end := start + partitionThrough(keys[start:], high)
	b[belowLow], b[aboveHigh] = int64(start), int64(len(keys)-end)
	middle := keys[start:end]
	if order.WordOf(low) == order.WordOf(high) {
		b[atLow] = int64(len(middle))
		return b
	}
	lows := partitionThrough(middle, low)
	inner := sortkernels.Partition(middle[lows:], high)
	b[atLow], b[between], b[atHigh] = int64(lows), int64(inner), int64(len(middle)-lows-inner)
	return b
}

// partitionThrough moves the keys up to and including pivot to the front, and
// returns their number.
func partitionThrough[K Key](keys []K, pivot K) int {
	next := order.KeyOf[K](order.WordOf(pivot) + 1)
	if order.WordOf(next) == 0 { // pivot is the greatest key there is
		return len(keys)
	}
	return sortkernels.Partition(keys, next)
}
