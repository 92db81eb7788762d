// Package dirdir finds out which rank has which id, with no rank holding them all.
//
// Ids are assigned to buckets, one on each rank. Those who hold an id and those
// who want it both report to its bucket, which matches them. [NewMap] does that
// once and returns an exchange plan; a [Directory] keeps its entries. The
// building blocks of both are exported, from [AssignBuckets] to [BucketIDs].
package dirdir

import (
	"fmt"
	"math/bits"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/internal/ranks/inner"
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
	sources := scratch.Borrow[schedule.Source](f, len(dst))
	if err := match(c, s.rule, src, dst, sources); err != nil {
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
	return newSchedule(c, len(src), sources)
}

var newSchedule = inner.Import[ranks.Planner[*schedule.Schedule, schedule.Source]]()

// match sets the source of each id in dst. Ids that are held and ids that are wanted
// go to their buckets in one exchange, and the answers come back in a second.
func match(c *comm.Comm, r rule, src, dst []int64, sources []schedule.Source) error {
	f := scratch.OpenFrame()
	defer f.Close()
	ids, positions := distinct.Firsts(f, src)
	q := newQuery(f, dst)
	buckets, err := r.buckets(c, f, ids, q.ids)
	if err != nil {
		return err
	}
	held, wanted, book := buckets.group(ids, positions), q.group(f, buckets), newAddressBook(c.Size())
	addresses := ranks.Column[int64]{Data: scratch.Borrow[int64](f, len(positions)), Counts: held.Counts}
	for i, position := range positions {
		addresses.Data[i] = book.address(schedule.Source{Rank: c.Rank(), Position: position})
	}
	arrived, err := ranks.Deliver(c, f, held, addresses, wanted)
	if err != nil {
		return err
	}

	// Each answer takes the place of its question, in the bucket and then at home.
	// Ids arrived in order of rank, so the first copy is the lowest rank's.
	asked := arrived[2]
	distinct.Translate(f, asked.Data, arrived[0].Data, arrived[1].Data, book.address(schedule.Source{Rank: schedule.Nobody}))
	if err := ranks.Reply(c, asked, wanted); err != nil {
		return err
	}
	for i, number := range q.numbers {
		sources[i] = book.source(wanted.Data[number])
	}
	return nil
}

// An addressBook packs a source in one word, which halves what the buckets send. With
// a million ranks, that leaves room for a list of 64 TiB on each.
type addressBook struct{ rankBits uint8 }

func newAddressBook(size int) addressBook { return addressBook{uint8(bits.Len(uint(size)))} }

func (b addressBook) address(s schedule.Source) int64 {
	return int64(s.Position)<<b.rankBits | int64(s.Rank-schedule.Nobody)
}

func (b addressBook) source(address int64) schedule.Source {
	return schedule.Source{Rank: int(address&(1<<b.rankBits-1)) + schedule.Nobody, Position: int(address >> b.rankBits)}
}
