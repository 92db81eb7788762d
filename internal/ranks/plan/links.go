package plan

import (
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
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

// Links are a rank's part of a plan that all ranks know already. Each wanted place has at
// most one source.
type Links struct {
	Owned, Wanted int // the lengths of the two arrays

	Route  ranks.Route // of a gather, with its parts in order of rank
	Served []int       // the place in the owned array of each element that goes out
	Slots  []int       // the place in the wanted array of each that comes in

	// Interleaving may stand for Slots if two parts come in, and fill the wanted array without
	// changing their order. Bit i is set if place i is filled from the second.
	Interleaving []uint64
}

// FromLinks returns a plan without a message, within a collective that is open.
func FromLinks(c *comm.Comm, l Links) *Plan {
	p := newPlan(c, l.Owned, l.Wanted)
	p.serves = newLinks(l.Route.Out, l.Served)
	if l.Interleaving != nil {
		p.wants = interleavedLinks(l.Route.In[0], l.Route.In[1], l.Interleaving)
	} else {
		p.wants = newLinks(l.Route.In, l.Slots)
	}
	return p
}

func interleavedLinks(first, second ranks.Part, fromSecond []uint64) []link {
	fromFirst := make([]uint64, len(fromSecond))
	for i, marks := range fromSecond {
		fromFirst[i] = ^marks
	}
	if inLastWord := (first.Count + second.Count) % markBits; inLastWord > 0 {
		fromFirst[len(fromFirst)-1] &= 1<<inLastWord - 1
	}
	return []link{
		{rank: first.Rank, count: first.Count, places: markedPlaces(fromFirst)},
		{rank: second.Rank, count: second.Count, places: markedPlaces(slices.Clone(fromSecond))},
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
