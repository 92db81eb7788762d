package dirdir

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/comm"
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
	Kind ruleKind
	N    int64
}

type ruleKind int

const (
	balanced ruleKind = iota
	equalWidth
	strided
)

func (r rule) String() string {
	if r.Kind == balanced {
		return "balanced buckets"
	}
	return fmt.Sprintf("%s(%d)", [...]string{equalWidth: "EqualBuckets", strided: "StridedBuckets"}[r.Kind], r.N)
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

// buckets returns the grouping that all ranks use, given the caller's ascending lists.
func (s settings) buckets(c *comm.Comm, lists ...[]int64) (grouping, error) {
	type report struct {
		Rule rule
		IDs  int64
	}
	mine, reports := report{Rule: s.rule}, make([]report, c.Size())
	for _, ids := range lists {
		mine.IDs += int64(len(ids))
	}
	if err := comm.Allgather(c, []report{mine}, reports); err != nil {
		return nil, err
	}
	total := int64(0)
	for rank, r := range reports {
		if r.Rule != reports[0].Rule {
			return nil, &comm.RankError{Rank: rank, Err: fmt.Errorf("dirdir: it has %v, but rank 0 has %v", r.Rule, reports[0].Rule)}
		}
		total += r.IDs
	}

	p, n := c.Size(), s.rule.N
	switch {
	case s.rule.Kind == balanced:
		return balancedBuckets(c.Library(), lists, total)
	case n < 1:
		return nil, &comm.RankError{Err: fmt.Errorf("dirdir: %v needs a positive number", s.rule)}
	case s.rule.Kind == equalWidth:
		return byBucket(p, func(ids []int64) []int { return AssignBuckets(ids, n/int64(p), p) }), nil
	default:
		return byBucket(p, func(ids []int64) []int { return AssignBucketsStrided(ids, n/int64(p), p, n) }), nil
	}
}

// samplesPerBucket keeps the largest bucket within about half again of the mean.
const samplesPerBucket = 64

// balancedBuckets cuts at the quantiles of a sample of all ranks' ids. Buckets
// stay ranges of ids, so ranks whose own ids are ranges have few partners.
func balancedBuckets(c *comm.Comm, lists [][]int64, total int64) (grouping, error) {
	stride := max(total/int64(c.Size()*samplesPerBucket), 1)
	random := rand.New(rand.NewPCG(uint64(c.Rank()), 0))
	var mine []int64
	for _, ids := range lists {
		for i := random.Int64N(stride); i < int64(len(ids)); i += stride {
			mine = append(mine, ids[i])
		}
	}
	sample, _, err := comm.Allgatherv(c, mine, nil)
	if err != nil {
		return nil, err
	}
	sortkernels.Sort(sample)
	var cuts []int64 // the least id of each bucket but the first
	for bucket := int64(1); bucket < int64(c.Size()) && len(sample) > 0; bucket++ {
		cuts = append(cuts, sample[bucket*int64(len(sample))/int64(c.Size())])
	}

	return func(ids []int64, _ []int) []int {
		counts := make([]int, c.Size())
		for bucket, cut := range cuts {
			counts[bucket], _ = slices.BinarySearch(ids, cut)
			ids = ids[counts[bucket]:]
		}
		counts[len(cuts)] = len(ids)
		return counts
	}, nil
}
