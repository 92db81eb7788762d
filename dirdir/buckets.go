package dirdir

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/sortkernels"
)

// A bucketing assigns ids to buckets, alike on all ranks.
type bucketing struct {
	buckets int
	assign  func(assigned []int32, ids []int64)
}

// bucketing is collective, and takes the lists that the caller will send.
func (r rule) bucketing(c *comm.Comm, f *scratch.Frame, lists ...[]int64) (bucketing, error) {
	p := c.Size()
	switch r.kind {
	case equalWidth:
		return byFunction(p, byWidth(r.n/int64(p))), nil
	case strided:
		return byFunction(p, byColumn(r.n/int64(p), r.n)), nil
	default:
		return bySample(c, f, lists)
	}
}

func byFunction(buckets int, bucket func(id int64) int64) bucketing {
	return bucketing{buckets, func(assigned []int32, ids []int64) { assign(assigned, ids, buckets, bucket) }}
}

// byHash spreads any ids, with no need to know them.
func byHash(buckets int) bucketing {
	return bucketing{buckets, func(assigned []int32, ids []int64) {
		for i, id := range ids {
			assigned[i] = int32(scaledHash(uint64(id), buckets))
		}
	}}
}

// scaledHash returns a number in [0, n) that depends on every bit of x.
func scaledHash(x uint64, n int) int {
	// Odd multipliers with well-mixed bits; the first is from the golden ratio.
	const first, second = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	hi, lo := bits.Mul64(x, first)
	scaled, _ := bits.Mul64((hi^lo)*second, uint64(n))
	return int(scaled)
}

const (
	// samplesPerBucket keeps the largest of many buckets within about half again of the mean.
	samplesPerBucket = 64
	// leastSamples cost a long list next to nothing, and even out a few buckets to a few percent.
	leastSamples = 4096
)

// bySample cuts at the quantiles of a sample of all ranks' ids. Buckets stay ranges
// of ids, so ranks whose own ids are ranges have few partners.
func bySample(c *comm.Comm, f *scratch.Frame, lists [][]int64) (bucketing, error) {
	total, samples := make([]int64, 1), int64(c.Size())*samplesPerBucket
	for _, ids := range lists {
		total[0] += int64(len(ids))
	}
	if err := comm.Allreduce(c, total, comm.Sum); err != nil {
		return bucketing{}, err
	}
	if total[0] < 2*samples { // every rank would get all the ids
		return byHash(c.Size()), nil
	}
	var own, sample []int64
	for _, ids := range lists {
		own = appendSample(own, ids, max(total[0]/max(samples, leastSamples), 2), uint64(c.Rank()))
	}
	blocks, err := ranks.GatherBlocks(c, f, raw.Bytes(own))
	if err != nil {
		return bucketing{}, err
	}
	for _, block := range blocks {
		sample = append(sample, raw.Slice[int64](block)...)
	}
	sortkernels.Sort(sample)
	var cuts []int64
	for bucket := int64(1); bucket < int64(c.Size()) && len(sample) > 0; bucket++ {
		cuts = append(cuts, sample[bucket*int64(len(sample))/int64(c.Size())])
	}
	return byCuts(c.Size(), cuts), nil
}

// appendSample appends one id from each stretch of stride. Its place there is random,
// so that no period in the list can mislead.
func appendSample(sample, ids []int64, stride int64, seed uint64) []int64 {
	random := rand.New(rand.NewPCG(seed, 0))
	for start := int64(0); start < int64(len(ids)); start += stride {
		if i := start + random.Int64N(stride); i < int64(len(ids)) {
			sample = append(sample, ids[i])
		}
	}
	return sample
}

// byCuts takes the greatest id of each bucket but the last.
func byCuts(buckets int, cuts []int64) bucketing {
	// Padded to a full tree, every search takes the same steps, with no branch to mispredict.
	leaves := 1 << bits.Len(uint(len(cuts)))
	tree := slices.Concat(cuts, slices.Repeat([]int64{math.MaxInt64}, leaves-len(cuts)))
	return bucketing{buckets, func(assigned []int32, ids []int64) {
		for i, id := range ids {
			bucket := 0
			for step := leaves >> 1; step > 0; step >>= 1 {
				var above int
				if id > tree[bucket+step-1] {
					above = 1
				}
				bucket += step * above
			}
			assigned[i] = int32(bucket)
		}
	}}
}
