package dirdir

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/sortkernels"
)

// These are the building blocks of a directory, in the order of their use. Rank
// i keeps bucket i. Those that take a communicator are collective.

// AssignBuckets returns the bucket of each id: id/minSize, but at least 0 and at
// most buckets-1. For ids from 0 to n-1, minSize is n/buckets, so that the last
// bucket takes the remainder. A minSize below 1 counts as 1. It panics unless
// buckets is positive.
func AssignBuckets(ids []int64, minSize int64, buckets int) []int {
	return assignChecked(ids, buckets, byWidth(minSize))
}

// AssignBucketsStrided is [AssignBuckets] on id mod stride, so that all levels
// of a column share a bucket. Here minSize is stride/buckets. It panics unless
// stride is positive.
func AssignBucketsStrided(ids []int64, minSize int64, buckets int, stride int64) []int {
	if stride < 1 {
		panic(fmt.Sprintf("dirdir: a stride of %d", stride))
	}
	return assignChecked(ids, buckets, byColumn(minSize, stride))
}

func byWidth(minSize int64) func(id int64) int64 {
	return func(id int64) int64 { return id / max(minSize, 1) }
}

func byColumn(minSize, stride int64) func(id int64) int64 {
	return func(id int64) int64 {
		column := id % stride
		if column < 0 {
			column += stride
		}
		return column / max(minSize, 1)
	}
}

func assignChecked(ids []int64, buckets int, bucket func(id int64) int64) []int {
	if buckets < 1 {
		panic(fmt.Sprintf("dirdir: %d buckets", buckets))
	}
	assigned := make([]int, len(ids))
	assign(assigned, ids, buckets, bucket)
	return assigned
}

func assign[B int | int32](assigned []B, ids []int64, buckets int, bucket func(id int64) int64) {
	for i, id := range ids {
		assigned[i] = B(min(max(bucket(id), 0), int64(buckets-1)))
	}
}

// CountPerBucket returns how many ids go to each bucket, given the bucket of
// each, which must be less than buckets.
func CountPerBucket(assigned []int, buckets int) []int { return ranks.CountEach(assigned, buckets) }

// CountSenders returns how many ranks, the caller included, have ids for the
// caller's bucket, given each rank's [CountPerBucket].
func CountSenders(c *comm.Comm, counts []int) (int, error) {
	_, r, err := openRoute(c, "dirdir.CountSenders", counts, nil)
	return len(r.In), err
}

// FindSenders returns the ranks that [CountSenders] counts, sorted by sort.
func FindSenders(c *comm.Comm, counts []int, sort sortkernels.SortFunc[int]) ([]int, error) {
	_, r, err := openRoute(c, "dirdir.FindSenders", counts, nil)
	if err != nil {
		return nil, err
	}
	senders := make([]int, len(r.In))
	for i, part := range r.In {
		senders[i] = part.Rank
	}
	sort(senders)
	return senders, nil
}

// CountFromSenders returns how many ids each of the senders has for the
// caller's bucket.
func CountFromSenders(c *comm.Comm, counts, senders []int) ([]int, error) {
	c, r, err := openRoute(c, "dirdir.CountFromSenders", counts, checkSenders(c, senders))
	if err != nil {
		return nil, err
	}
	arriving := make([]int, c.Size())
	for _, part := range r.In {
		arriving[part.Rank] = part.Count
	}
	received := make([]int, len(senders))
	for i, sender := range senders {
		received[i] = arriving[sender]
	}
	if err := c.Agree(checkExpected(r.In, partsOf(senders, received))); err != nil {
		return nil, err
	}
	return received, nil
}

// BucketOwners returns the rank that sent each of the ids that [BucketIDs]
// returns, given [CountFromSenders].
func BucketOwners(senders, received []int) []int {
	return ownersOf(nil, ranks.Route{In: partsOf(senders, received)})
}

// BucketIDs sends ids, which must be grouped by ascending bucket, to their
// buckets. It returns those that arrive, grouped as senders lists their ranks,
// each group in the order sent.
func BucketIDs(c *comm.Comm, ids []int64, counts, senders, received []int) ([]int64, error) {
	problem := checkSenders(c, senders)
	if ranks.Sum(counts) != len(ids) || len(senders) != len(received) {
		problem = fmt.Errorf("dirdir: %d ids counted as %d, or %d senders with %d counts", len(ids), ranks.Sum(counts), len(senders), len(received))
	}
	c, r, err := openRoute(c, "dirdir.BucketIDs", counts, problem)
	if err != nil {
		return nil, err
	}
	expected := partsOf(senders, received)
	if err := c.Agree(checkExpected(r.In, expected)); err != nil {
		return nil, err
	}
	return ranks.Forward(c, nil, ranks.Route{Out: r.Out, In: expected}, ids)
}
