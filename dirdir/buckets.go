package dirdir

import (
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/sortkernels"
)

// An Option changes how [NewMap] works.
type Option func(*settings)

type settings struct {
	missing *[]int64
	rule    rule
}

// A rule says how ids are assigned to buckets. All ranks must have the same.
type rule struct {
	kind ruleKind
	n    int64
}

type ruleKind int

const (
	balanced ruleKind = iota
	equalWidth
	strided
)

func (r rule) String() string {
	if r.kind == balanced {
		return "balanced buckets"
	}
	return fmt.Sprintf("%s(%d)", [...]string{equalWidth: "EqualBuckets", strided: "StridedBuckets"}[r.kind], r.n)
}

// AllowMissing accepts the caller's wanted ids that no rank holds. Steps leave
// their places alone. They are listed in *missing, in the order of dst, unless
// that is nil.
func AllowMissing(missing *[]int64) Option {
	if missing == nil {
		missing = new([]int64)
	}
	return func(s *settings) { s.missing = missing }
}

// EqualBuckets cuts the ids from 0 to n-1 into buckets of equal width, with
// [AssignBuckets]. By default the buckets are balanced from the ids themselves,
// which also suits sparse and clustered ones. The schedule is the same either way.
func EqualBuckets(n int64) Option { return func(s *settings) { s.rule = rule{equalWidth, n} } }

// StridedBuckets is [EqualBuckets] on id mod stride, with [AssignBucketsStrided].
func StridedBuckets(stride int64) Option { return func(s *settings) { s.rule = rule{strided, stride} } }

func (r rule) check() error {
	if r.kind != balanced && r.n < 1 {
		return fmt.Errorf("dirdir: %v needs a positive number", r)
	}
	return nil
}

// buckets returns the grouping that all ranks use, given the caller's ascending lists.
func (r rule) buckets(c *comm.Comm, f *scratch.Frame, lists ...[]int64) (grouping, error) {
	p := c.Size()
	switch r.kind {
	case equalWidth:
		return grouping{buckets: p, assign: func(ids []int64) []int { return AssignBuckets(ids, r.n/int64(p), p) }}, nil
	case strided:
		return grouping{buckets: p, assign: func(ids []int64) []int { return AssignBucketsStrided(ids, r.n/int64(p), p, r.n) }}, nil
	default:
		return balancedBuckets(c, f, lists)
	}
}

// samplesPerBucket keeps the largest bucket within about half again of the mean.
const samplesPerBucket = 64

// balancedBuckets cuts at the quantiles of a sample of all ranks' ids. Buckets
// stay ranges of ids, so ranks whose own ids are ranges have few partners.
func balancedBuckets(c *comm.Comm, f *scratch.Frame, lists [][]int64) (grouping, error) {
	total := make([]int64, 1)
	for _, ids := range lists {
		total[0] += int64(len(ids))
	}
	if err := comm.Allreduce(c, total, comm.Sum); err != nil {
		return grouping{}, err
	}
	stride := total[0] / int64(c.Size()*samplesPerBucket)
	if stride <= 1 { // the sample would be all the ids
		return hashedBuckets(c.Size()), nil
	}
	random := rand.New(rand.NewPCG(uint64(c.Rank()), 0))
	var mine []int64
	for _, ids := range lists {
		for i := random.Int64N(stride); i < int64(len(ids)); i += stride {
			mine = append(mine, ids[i])
		}
	}
	blocks, err := ranks.GatherBlocks(c, f, raw.Bytes(mine))
	if err != nil {
		return grouping{}, err
	}
	var sample []int64
	for _, block := range blocks {
		sample = append(sample, raw.Slice[int64](block)...)
	}
	sortkernels.Sort(sample)
	g := grouping{buckets: c.Size()}
	for bucket := int64(1); bucket < int64(c.Size()) && len(sample) > 0; bucket++ {
		g.cuts = append(g.cuts, sample[bucket*int64(len(sample))/int64(c.Size())])
	}
	return g, nil
}

// hashedBuckets spreads any ids, with no need to know them.
func hashedBuckets(buckets int) grouping {
	// Odd multipliers with well-mixed bits: the golden ratio's, and a common finaliser's.
	const first, second = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	return grouping{buckets: buckets, assign: func(ids []int64) []int {
		assigned := make([]int, len(ids))
		for i, id := range ids {
			hi, lo := bits.Mul64(uint64(id), first)
			bucket, _ := bits.Mul64((hi^lo)*second, uint64(buckets))
			assigned[i] = int(bucket)
		}
		return assigned
	}}
}
