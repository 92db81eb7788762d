// Package dirdir finds out which rank has which id, with no rank holding them all.
//
// Ids are assigned to buckets, one on each rank. Those who hold an id and those
// who want it both report to its bucket, which matches them. [NewMap] does that
// once and returns an exchange plan; a [Directory] keeps its entries. The
// building blocks of both are exported, from [AssignBuckets] to [BucketIDs].
package dirdir

import (
	"fmt"
	"sort"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/schedule"
	"github.com/lanesort/lanesort/sortkernels"
)

// NewMap returns the schedule that takes values from the ranks that list their
// ids in src to those that list them in dst. Its owned array goes with src, and
// its wanted array with dst.
//
// It is collective. The lists may hold any ids in any order, and are not
// changed. An id held more than once is served by the lowest rank's first copy.
// One that nobody holds is an error on every rank, unless [AllowMissing] is given.
func NewMap(c *comm.Comm, src, dst []int64, opts ...Option) (*schedule.Schedule, error) {
	var s settings
	for _, opt := range opts {
		opt(&s)
	}
	held, wanted := newList(src), newList(dst)
	bucketsOf, err := s.buckets(c, held.ids, wanted.ids)
	if err != nil {
		return nil, err
	}
	b, err := newBucket(c, held, bucketsOf)
	if err != nil {
		return nil, err
	}
	r, asked, err := wanted.deliver(c, bucketsOf)
	if err != nil {
		return nil, err
	}
	sources, err := wanted.sources(r, b.find(asked))
	if err != nil {
		return nil, err
	}

	var missing []int64
	for i, source := range sources {
		if source.Rank == schedule.Nobody {
			missing = append(missing, dst[i])
		}
	}
	var problem error
	if s.missing != nil {
		*s.missing = missing
	} else if len(missing) > 0 {
		problem = fmt.Errorf("dirdir: it wants id %d, which no rank holds (missing in all: %d of its %d)", missing[0], len(missing), len(dst))
	}
	if err := c.Agree(problem); err != nil {
		return nil, err
	}
	return schedule.New(c, len(src), sources)
}

// A bucket holds the ids that were reported to this rank, ascending, and the
// copies of one id by rank.
type bucket struct {
	ids               []int64
	owners, positions []int
}

func newBucket(c *comm.Comm, held *list, bucketsOf func([]int64) []int) (*bucket, error) {
	r, ids, err := held.deliver(c, bucketsOf)
	if err != nil {
		return nil, err
	}
	b := &bucket{ids: ids, owners: BucketOwners(r.senders, r.received)}
	if b.positions, err = forward(r, held.first); err != nil {
		return nil, err
	}
	sortkernels.GetSortWithIdx2Function[int64, int, int]()(b.ids, b.owners, b.positions)
	return b, nil
}

// find returns the first source of each id. They come in ascending runs, one
// from each sender, so each search starts where the last ended.
func (b *bucket) find(ids []int64) []schedule.Source {
	sources, at := make([]schedule.Source, len(ids)), 0
	for i, id := range ids {
		if i > 0 && id < ids[i-1] {
			at = 0
		}
		at += countLess(b.ids[at:], id)
		if at < len(b.ids) && b.ids[at] == id {
			sources[i] = schedule.Source{Rank: b.owners[at], Position: b.positions[at]}
		} else {
			sources[i].Rank = schedule.Nobody
		}
	}
	return sources
}

// countLess returns how many of the ascending ids are less than id, in time
// logarithmic in that number.
func countLess(ids []int64, id int64) int {
	const near = 8
	if len(ids) >= near && ids[near-1] >= id {
		// The usual answer is small but unpredictable, so it is counted, not sought.
		n := 0
		for _, other := range ids[:near-1] {
			if other < id {
				n++
			}
		}
		return n
	}
	end := near
	for end < len(ids) && ids[end] < id {
		end *= 2
	}
	return sort.Search(min(end, len(ids)), func(i int) bool { return ids[i] >= id })
}
