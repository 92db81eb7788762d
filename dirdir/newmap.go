// Package dirdir finds out which rank has which id, with no rank holding them all.
//
// Ids are assigned to buckets, one on each rank. Those who hold an id and those
// who want it both report to its bucket, which matches them. [NewMap] does that
// once and returns an exchange plan; a [Directory] keeps its entries. The
// building blocks of both are exported, from [AssignBuckets] to [BucketIDs].
package dirdir

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/schedule"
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
	c, err := ranks.Open(c, "dirdir.NewMap", s.rule.check(), ranks.Does("has %v", s.rule))
	if err != nil {
		return nil, err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	held, positions := distinct.Firsts(f, src)
	wanted := newQuery(f, dst)
	group, err := s.rule.buckets(c, held, wanted.ids)
	if err != nil {
		return nil, err
	}
	b, err := newBucket(c, f, held, positions, group)
	if err != nil {
		return nil, err
	}
	sources := scratch.Borrow[schedule.Source](f, len(dst))
	if err := wanted.ask(c, f, group, b.find, sources); err != nil {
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

// A bucket holds the ids that were reported to this rank, by ascending owner.
type bucket struct {
	frame             *scratch.Frame
	ids               []int64
	owners, positions []int
}

func newBucket(c *comm.Comm, f *scratch.Frame, ids []int64, positions []int, group grouping) (*bucket, error) {
	r, arrived, err := ranks.Deliver(c, f, ids, group(ids, positions))
	if err != nil {
		return nil, err
	}
	b := &bucket{frame: f, ids: arrived, owners: ownersOf(f, r)}
	b.positions, err = ranks.Forward(c, f, r, positions)
	return b, err
}

// find returns the first source of each id.
func (b *bucket) find(asked []int64) []schedule.Source {
	f := scratch.OpenFrame()
	defer f.Close()
	sources := scratch.Borrow[schedule.Source](b.frame, len(asked))
	for i, at := range distinct.Find(f, b.ids, asked) {
		if at >= 0 {
			sources[i] = schedule.Source{Rank: b.owners[at], Position: b.positions[at]}
		} else {
			sources[i] = schedule.Source{Rank: schedule.Nobody}
		}
	}
	return sources
}
