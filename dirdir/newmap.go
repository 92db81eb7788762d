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
	"github.com/lanesort/lanesort/internal/ranks/plan"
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
	addresses, err := match(c, f, s.rule, src, dst)
	if err != nil {
		return nil, err
	}

	var missing []int64
	sources, book := scratch.Borrow[schedule.Source](f, len(dst)), newAddressBook(c.Size())
	for i, address := range addresses {
		if sources[i] = book.source(address); address == nowhere {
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
	p, err := plan.FromSources(c, len(src), sources)
	return (*schedule.Schedule)(p), err
}

// match returns the address of each id in dst, in memory that result lends. Held and wanted
// ids go to their buckets in one exchange, and the answers come back in a second.
func match(c *comm.Comm, result *scratch.Frame, r rule, src, dst []int64) ([]int64, error) {
	f := scratch.OpenFrame()
	defer f.Close()
	var positions []int
	if repeatsMatter(f, src, c.Size()) {
		src, positions = distinct.Firsts(f, src)
	}
	q := newQuery(f, dst, c.Size())
	buckets, err := r.bucketing(c, f, src, q.ids)
	if err != nil {
		return nil, err
	}
	wanted := groupByBucket(f, q.ids, buckets)
	questions := ranks.Group(f, wanted, q.ids)

	// Fresh memory costs as much as the work on it, so result lends to each stage in turn.
	start := result.Mark()
	held := groupByBucket(result, src, buckets)
	arrived, err := ranks.Deliver(c, f, ranks.Group(result, held, src), groupAddresses(result, c, held, positions), questions)
	if err != nil {
		return nil, err
	}
	result.Rewind(start)

	// Ids arrived in order of rank and position, so the first copy is the one that serves.
	// Each answer takes the place of its question, in the bucket and then at home.
	asked := arrived[2]
	join(result, asked.Data, arrived[0].Data, arrived[1].Data)
	result.Rewind(start)
	if err := ranks.Reply(c, asked, questions); err != nil {
		return nil, err
	}
	return inCallersOrder(result, q, ranks.Ungroup(result, wanted, questions.Data)), nil
}

// groupAddresses is [ranks.Group] for the addresses of the caller's ids. If positions is nil, they count from 0.
func groupAddresses(f *scratch.Frame, c *comm.Comm, g ranks.Grouping, positions []int) ranks.Column[int64] {
	addresses, book, me := ranks.GroupPositions[int64](f, g), newAddressBook(c.Size()), c.Rank()
	for i, kept := range addresses.Data {
		position := int(kept)
		if positions != nil {
			position = positions[kept]
		}
		addresses.Data[i] = book.address(schedule.Source{Rank: me, Position: position})
	}
	return addresses
}

// nowhere is the address of the source that is [schedule.Nobody].
const nowhere = 0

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
