package dirdir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// openRoute opens the named building block, and returns the route of a caller
// that has the given counts for the buckets.
func openRoute(c *comm.Comm, name string, counts []int, problem error) (*comm.Comm, ranks.Route, error) {
	c, err := ranks.Open(c, name, cmp.Or(checkCounts(c, counts), problem))
	if err != nil {
		return nil, ranks.Route{}, err
	}
	r, err := ranks.RouteTo(c, counts)
	return c, r, err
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

func checkSenders(c *comm.Comm, senders []int) error {
	for _, sender := range senders {
		if sender < 0 || sender >= c.Size() {
			return fmt.Errorf("dirdir: ids expected from rank %d, of %d", sender, c.Size())
		}
	}
	return nil
}

// checkExpected returns an error unless the expected parts are those that arrive, in any order.
func checkExpected(arriving, expected []ranks.Part) error {
	byRank := slices.SortedFunc(slices.Values(expected), func(a, b ranks.Part) int { return cmp.Compare(a.Rank, b.Rank) })
	if !slices.Equal(arriving, byRank) {
		return errors.New("dirdir: what the ranks send is not what they expect to receive")
	}
	return nil
}

// partsOf pairs senders with their counts, and leaves out those that send nothing.
func partsOf(senders, received []int) []ranks.Part {
	var parts []ranks.Part
	for i, count := range received {
		if count != 0 {
			parts = append(parts, ranks.Part{Rank: senders[i], Count: count})
		}
	}
	return parts
}

// ownersOf returns the sender of each element that arrives.
func ownersOf(f *scratch.Frame, r ranks.Route) []int {
	owners := scratch.Borrow[int](f, r.Arriving())
	rest := owners
	for _, part := range r.In {
		for i := range rest[:part.Count] {
			rest[i] = part.Rank
		}
		rest = rest[part.Count:]
	}
	return owners
}
