package dirdir

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/sortkernels"
)

// These are the building blocks of a directory, in the order of their use. Rank
// i keeps bucket i. Those that take a communicator are collective.

// AssignBuckets returns the bucket of each id: id/minSize, but at least 0 and at
// most buckets-1. For ids from 0 to n-1, minSize is n/buckets, so that the last
// bucket takes the remainder. A minSize below 1 counts as 1. It panics unless
// buckets is positive.
func AssignBuckets(ids []int64, minSize int64, buckets int) []int {
	return assign(ids, buckets, func(id int64) int64 { return id / max(minSize, 1) })
}

// AssignBucketsStrided is [AssignBuckets] on id mod stride, so that all levels
// of a column share a bucket. Here minSize is stride/buckets. It panics unless
// stride is positive.
func AssignBucketsStrided(ids []int64, minSize int64, buckets int, stride int64) []int {
	if stride < 1 {
		panic(fmt.Sprintf("dirdir: a stride of %d", stride))
	}
	return assign(ids, buckets, func(id int64) int64 {
		column := id % stride
		if column < 0 {
			column += stride
		}
		return column / max(minSize, 1)
	})
}

func assign(ids []int64, buckets int, bucket func(id int64) int64) []int {
	if buckets < 1 {
		panic(fmt.Sprintf("dirdir: %d buckets", buckets))
	}
	assigned := make([]int, len(ids))
	for i, id := range ids {
		assigned[i] = int(min(max(bucket(id), 0), int64(buckets-1)))
	}
	return assigned
}

// CountPerBucket returns how many ids go to each bucket, given the bucket of
// each, which must be less than buckets.
func CountPerBucket(assigned []int, buckets int) []int {
	counts := make([]int, buckets)
	for start, end := 0, 0; start < len(assigned); start = end {
		for end < len(assigned) && assigned[end] == assigned[start] {
			end++
		}
		counts[assigned[start]] += end - start
	}
	return counts
}

// CountSenders returns how many ranks, the caller included, have ids for the
// caller's bucket, given each rank's [CountPerBucket].
func CountSenders(c *comm.Comm, counts []int) (int, error) {
	if err := c.Agree(checkCounts(c, counts)); err != nil {
		return 0, err
	}
	flags, senders := make([]int, len(counts)), make([]int, 1)
	for bucket, count := range counts {
		flags[bucket] = min(count, 1)
	}
	err := comm.ReduceScatter(c.Library(), flags, senders, comm.Sum)
	return senders[0], err
}

func checkCounts(c *comm.Comm, counts []int) error {
	if len(counts) != c.Size() {
		return fmt.Errorf("dirdir: counts for %d buckets, but there are %d ranks", len(counts), c.Size())
	}
	if least := slices.Min(counts); least < 0 {
		return fmt.Errorf("dirdir: a count of %d", least)
	}
	return nil
}

const (
	helloTag = 2
	routeTag = 3
)

// FindSenders returns the ranks that [CountSenders] counts, sorted by sort.
func FindSenders(c *comm.Comm, counts []int, sort sortkernels.SortFunc[int]) ([]int, error) {
	// No rank gets past this before all have taken the greetings of the last call.
	n, err := CountSenders(c, counts)
	if err != nil {
		return nil, err
	}
	c = c.Library()
	var greetings []comm.Request
	senders := make([]int, 0, n)
	for bucket, count := range counts {
		if count > 0 && bucket == c.Rank() {
			senders = append(senders, bucket)
		} else if count > 0 {
			greetings = append(greetings, comm.IsendSized[byte](c, bucket, helloTag, nil))
		}
	}
	for len(senders) < n {
		_, sender, err := comm.RecvSized[byte](c, comm.AnySource, helloTag, nil)
		if err != nil {
			return nil, err
		}
		senders = append(senders, sender)
	}
	sort(senders)
	return senders, comm.WaitAll(greetings...)
}

// CountFromSenders returns how many ids each of the senders has for the
// caller's bucket.
func CountFromSenders(c *comm.Comm, counts, senders []int) ([]int, error) {
	var nonzero []int
	ones := make([]int, len(counts))
	for bucket, count := range counts {
		if count != 0 {
			nonzero = append(nonzero, count)
			ones[bucket] = cmp.Compare(count, 0) // a negative count stays an error
		}
	}
	r := route{c.Library(), nil, ones, senders, slices.Repeat([]int{1}, len(senders))}
	if err := r.check(len(nonzero)); err != nil {
		return nil, err
	}
	return forward(r, nonzero)
}

// BucketOwners returns the rank that sent each of the ids that [BucketIDs]
// returns, given [CountFromSenders].
func BucketOwners(senders, received []int) []int {
	return route{senders: senders, received: received}.owners()
}

// BucketIDs sends ids, which must be grouped by ascending bucket, to their
// buckets. It returns those that arrive, grouped as senders lists their ranks,
// each group in the order sent.
func BucketIDs(c *comm.Comm, ids []int64, counts, senders, received []int) ([]int64, error) {
	r := route{c.Library(), nil, counts, senders, received}
	if err := r.check(len(ids)); err != nil {
		return nil, err
	}
	return forward(r, ids)
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
