package dirdir

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
)

// repeatsMatter reports whether so many of a rank's ids are equal that they should
// travel only once. An id that is a p-th of every rank's list would double its bucket.
func repeatsMatter(f *scratch.Frame, ids []int64, buckets int) bool {
	const (
		perBucket = 8    // such an id is then all but sure to be drawn twice
		least     = 2048 // which costs little, and finds a million ids that each come a few times
	)
	stride := max(len(ids)/max(perBucket*buckets, least), 1)
	return !distinct.All(f, appendSample(nil, ids, int64(stride), 0))
}

// A query is the ids that a rank asks the buckets about.
type query struct {
	ids     []int64
	numbers []int // where each of the caller's ids is among those; nil if they are the same
}

func newQuery(f *scratch.Frame, ids []int64, buckets int) query {
	q := query{ids: ids}
	if repeatsMatter(f, ids, buckets) {
		q.ids, q.numbers = distinct.Number(f, ids)
	}
	return q
}

// inCallersOrder returns the answer to each of the caller's ids, given the answers to q.ids.
func inCallersOrder[T any](f *scratch.Frame, q query, answers []T) []T {
	if q.numbers == nil {
		return answers
	}
	all := scratch.Borrow[T](f, len(q.numbers))
	for i, number := range q.numbers {
		all[i] = answers[number]
	}
	return all
}

// groupByBucket returns the grouping of a list of ids.
func groupByBucket(f *scratch.Frame, ids []int64, b bucketing) ranks.Grouping {
	assigned := scratch.Borrow[int32](f, len(ids))
	b.assign(assigned, ids)
	return ranks.GroupBy(assigned, b.buckets)
}
