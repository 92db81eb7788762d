package hypercube

import (
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A keySorter is one rank's state in a keys-only sort.
type keySorter[K Key] struct {
	keys  []K
	spare spare[K]
}

// split moves keys to their sides of g. Equal keys are alike, so order does not
// matter: keys already on the right side stay where they are, and arrivals take
// the place of those that leave.
func (s *keySorter[K]) split(g *group) error {
	c, err := findCut(g, s.keys)
	if err != nil {
		return err
	}
	me := g.Rank()
	lesser := front
	if g.descending {
		lesser = back
	}
	supply, demand := c.counts, slices.Clone(g.shares)
	for rank := range demand {
		own := supply[g.sideOf(rank)]
		kept := min(own[rank], demand[rank])
		own[rank] -= kept
		demand[rank] -= kept
	}
	share, arriving := int(g.shares[me]), int(demand[me])
	keepsLesser := g.sideOf(me) == lesser

	// The keys are in three runs: kept, then lesser and greater that leave; or
	// those two and then kept.
	staying := share - arriving
	kept, leaving := s.keys[:staying], s.keys[staying:]
	if !keepsLesser {
		leaving, kept = s.keys[:len(s.keys)-staying], s.keys[len(s.keys)-staying:]
	}
	r := newRoute(g, supply, demand, lesser)

	if share > len(s.keys) {
		grown := make([]K, share)
		requests := startMove(g, r, leaving, grown[staying:], nil)
		raw.Move(grown, kept)
		s.spare.adopt(s.keys)
		s.keys = grown
		return comm.WaitAll(requests...)
	}
	arrivals := s.spare.take(arriving)
	if err := comm.WaitAll(startMove(g, r, leaving, arrivals, nil)...); err != nil {
		return err
	}
	if keepsLesser {
		s.keys = s.keys[:share]
		raw.Move(s.keys[staying:], arrivals)
	} else {
		s.keys = s.keys[len(s.keys)-share:]
		raw.Move(s.keys, arrivals)
	}
	return nil
}
