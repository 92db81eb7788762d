package schedule

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/inner"
)

// A link is the values that pass between this rank and one, perhaps the same.
type link struct {
	rank    int
	count   int
	places  places   // of each value, in the order of the message
	repeats []repeat // further places that want one of them
}

type repeat struct {
	value        int // its number in the message
	first, place int
}

func init() {
	inner.Export(ranks.Linker[*Schedule](fromLinks))
	inner.Export(ranks.Planner[*Schedule, Source](fromSources))
}

func fromLinks(c *comm.Comm, l ranks.Links) *Schedule {
	return &Schedule{
		comm: c, owned: l.Owned, wanted: l.Wanted,
		serves: newLinks(l.Route.Out, l.Served), wants: newLinks(l.Route.In, l.Slots),
	}
}

// newLinks returns a link for each part, given the places of all their values, end to end.
func newLinks(parts []ranks.Part, indexes []int) (links []link) {
	for _, p := range parts {
		if p.Count > 0 {
			links = append(links, link{rank: p.Rank, count: p.Count, places: newPlaces(indexes[:p.Count])})
			indexes = indexes[p.Count:]
		}
	}
	return links
}

// partsOf returns the ranks and counts of links, and the sum of those.
func partsOf(links []link) (parts []ranks.Part, total int) {
	for _, l := range links {
		parts, total = append(parts, ranks.Part{Rank: l.rank, Count: l.count}), total+l.count
	}
	return parts, total
}
