// Package ranks is what the distributed packages share: the round that opens a
// collective, a lane for their messages, and the sparse exchange.
//
// Every exported collective starts with [Open]. After that the ranks are known to
// be in the same call, so the rest runs unchecked, on the view that Open returns.
package ranks

import (
	"fmt"
	"sync/atomic"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// The tags of the private lane, after those of comm's collectives. One tag
// serves any number of exchanges, since messages between two ranks keep their order.
const (
	moveTag = wire.FirstFreeTag + iota

	// StepTag and all above it are for the steps of schedules, which may be under way
	// during other calls.
	StepTag
)

// Private returns the view of c whose messages no program can meet. As on
// [comm.Comm.Library], collectives on it compare no arguments.
func Private(c *comm.Comm) *comm.Comm { return (*comm.Comm)((*wire.View)(c).OnLane(wire.PrivateLane)) }

// JournalOf returns the record of the caller's calls on c.
func JournalOf(c *comm.Comm) *journal.Journal { return (*wire.View)(c).Journal() }

// Open starts the named collective, given what the caller found wrong with its
// own arguments, and returns the [Private] view of c. All ranks get a
// [comm.RankError] instead if one has a problem, is in another collective, or
// differs in a fact.
func Open(c *comm.Comm, name string, problem error, facts ...Fact) (*comm.Comm, error) {
	switch culprit, err := wire.Agree((*wire.View)(c), wire.Call{Name: name, Facts: facts}, problem); {
	case culprit != wire.Nobody:
		return nil, &comm.RankError{Rank: culprit, Err: err}
	case err != nil:
		return nil, err
	default:
		return Private(c), nil
	}
}

// A Fact is one thing about a call that must be the same on all ranks.
type Fact = wire.Fact

// Does returns the fact that a rank does something, such as "sorts int32 keys".
func Does(format string, args ...any) Fact {
	predicate := fmt.Sprintf(format, args...)
	return Fact{Own: "it " + predicate, First: "rank 0 " + predicate}
}

// Carries returns the fact that a rank's values of some kind, such as "indices", are of type T.
func Carries[T any](kind string) Fact { return Does("has %s of %s", kind, scalar.LayoutOf[T]().Text) }

// Counts returns every rank's n.
func Counts(c *comm.Comm, n int) ([]int64, error) {
	counts := make([]int64, c.Size())
	return counts, comm.Allgather(c, []int64{int64(n)}, counts)
}

// Sum returns the total of counts.
func Sum[N int | int64](counts []N) N {
	var total N
	for _, count := range counts {
		total += count
	}
	return total
}

// Starts lays runs of the given lengths end to end, and returns where each starts.
func Starts(counts []int) []int {
	starts := make([]int, len(counts))
	for i := 1; i < len(counts); i++ {
		starts[i] = starts[i-1] + counts[i-1]
	}
	return starts
}

var lastSerial atomic.Int64

// NewSerial returns a positive number that is the same on all ranks, and new to
// them. It tells an object that they share from others of its kind.
func NewSerial(c *comm.Comm) (int64, error) {
	serial := make([]int64, 1)
	if c.Rank() == 0 {
		serial[0] = lastSerial.Add(1)
	}
	err := comm.Bcast(c, 0, serial)
	return serial[0], err
}
