package hypercube

import (
	"slices"
	"sort"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// A classicSorter is one rank's state in the classic form.
type classicSorter[K Key] struct {
	*job
	keys             []K // ascending even in a descending sort
	pivots           []K // the i-th divides rank i from rank i+1
	arrivals, merged []K // storage that the steps reuse
}

// sortClassic is Sort in the classic form.
func sortClassic[K Key](j *job, keys []K) ([]K, error) {
	s := classicSorter[K]{job: j, keys: keys, pivots: pivotsOf[K](j.settings)}
	if err := s.run(); err != nil {
		return nil, ownError(err)
	}
	return s.keys, nil
}

func (s *classicSorter[K]) run() (err error) {
	engine.Sort(s.plan, s.keys)
	s.reverseIfDescending()
	if s.strategy == sampledPivots {
		if s.pivots, err = samplePivots(s.job, s.keys); err != nil {
			return err
		}
	}
	for bit := s.Size() / 2; bit > 0; bit /= 2 {
		if err := s.step(bit); err != nil {
			return err
		}
	}
	s.reverseIfDescending()

	// All ranks take part, so that they need not agree on wanting statistics.
	lengths, err := ranks.Counts(s.Comm, len(s.keys))
	if err != nil {
		return err
	}
	s.lap(&s.stats.Setup)
	s.report(s.statsOut, lengths)
	return nil
}

func (s *classicSorter[K]) reverseIfDescending() {
	if s.plan.Descending {
		slices.Reverse(s.keys)
	}
	s.lap(&s.stats.Sort)
}

// step trades keys with the rank whose number differs in the given bit.
func (s *classicSorter[K]) step(bit int) error {
	subcube := s.Rank() &^ (2*bit - 1)
	kept, leaving := s.divide(s.pivots[subcube+bit-1])
	if s.Rank()&bit != 0 {
		kept, leaving = leaving, kept
	}
	s.lap(&s.stats.Split)

	partner, arriving := s.Rank()^bit, make([]int, 1)
	if err := trade(s.Comm, partner, []int{len(leaving)}, arriving); err != nil {
		return err
	}
	s.arrivals = resize(s.arrivals, arriving[0])
	if err := trade(s.Comm, partner, leaving, s.arrivals); err != nil {
		return err
	}
	s.stats.BytesSent += int64(raw.Extent(leaving))
	s.lap(&s.stats.Exchange)

	s.merged = resize(s.merged, len(kept)+len(s.arrivals))
	sortkernels.Merge(s.merged, kept, s.arrivals)
	s.keys, s.merged = s.merged, s.keys
	s.lap(&s.stats.Merge)
	return nil
}

// divide returns the keys that the sort puts up to and including pivot, and the rest.
func (s *classicSorter[K]) divide(pivot K) (low, high []K) {
	word := order.WordOf(pivot)
	if s.plan.Descending {
		i := sort.Search(len(s.keys), func(i int) bool { return order.WordOf(s.keys[i]) >= word })
		return s.keys[i:], s.keys[:i]
	}
	i := sort.Search(len(s.keys), func(i int) bool { return order.WordOf(s.keys[i]) > word })
	return s.keys[:i], s.keys[i:]
}

func trade[T any](c *comm.Comm, partner int, out, in []T) error {
	r := ranks.Route{Out: []ranks.Part{{Rank: partner, Count: len(out)}}, In: []ranks.Part{{Rank: partner, Count: len(in)}}}
	return ranks.Move(c, r, out, in)
}

// resize returns n elements of no particular value, in buf's storage if they fit.
func resize[T any](buf []T, n int) []T { return slices.Grow(buf[:0], n)[:n] }
