package hypercube

import (
	"errors"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Splitters are the keys at which a sort has divided the ranks.
type Splitters[K Key] struct {
	// Last holds the last key of each rank that has any, and Ranks holds those ranks.
	Last  []K
	Ranks []int

	descending bool
}

// SplittersOf returns the splitters of any sort, given the caller's part of its result.
// It is collective, and all ranks get the same. For a descending sort, pass the same
// option [Using]; the others have no effect. Parts that are out of order are an error
// on every rank.
func SplittersOf[K Key](c *comm.Comm, sorted []K, opts ...Option) (Splitters[K], error) {
	j := newJob(opts)
	defer j.close()
	j.settings = settings{}
	if err := j.open(c, "hypercube.SplittersOf", "has "+order.TypeOf[K]().String()+" keys", len(sorted), nil); err != nil {
		return Splitters[K]{}, err
	}
	type ends struct {
		First, Last K
		HasKeys     bool
	}
	own, all := make([]ends, 1), make([]ends, c.Size())
	if len(sorted) > 0 {
		own[0] = ends{sorted[0], sorted[len(sorted)-1], true}
	}
	if err := comm.Allgather(j.Comm, own, all); err != nil {
		return Splitters[K]{}, ownError(err)
	}

	s := Splitters[K]{descending: j.plan.Descending}
	for rank, e := range all {
		if !e.HasKeys {
			continue
		}
		if s.compare(e.First, e.Last) > 0 || len(s.Last) > 0 && s.compare(s.Last[len(s.Last)-1], e.First) > 0 {
			return Splitters[K]{}, &comm.RankError{Rank: rank, Err: errors.New("hypercube: its keys are out of order")}
		}
		s.Last, s.Ranks = append(s.Last, e.Last), append(s.Ranks, rank)
	}
	return s, nil
}

func (s Splitters[K]) compare(a, b K) int {
	if s.descending {
		return order.Compare(b, a)
	}
	return order.Compare(a, b)
}

// Owner returns the lowest rank that holds key, if any does; after a sort with [KeepTies],
// that is the only one. Otherwise it returns the rank that holds the next key in order or,
// beyond all keys, the last one. With no keys at all it returns 0. It sends no message.
func (s Splitters[K]) Owner(key K) int {
	if len(s.Ranks) == 0 {
		return 0
	}
	i, _ := slices.BinarySearchFunc(s.Last, key, s.compare)
	return s.Ranks[min(i, len(s.Ranks)-1)]
}
