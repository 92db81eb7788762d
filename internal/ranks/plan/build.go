package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
)

// A Source is a place in some rank's owned array.
type Source interface{ ~struct{ Rank, Position int } }

type source struct{ Rank, Position int }

// nobody is the rank of a value that no rank has.
const nobody = -1

// New returns the plan whose i-th wanted value comes from sources[i]. It is collective.
func New[S Source](c *comm.Comm, owned int, sources []S) (*Plan, error) {
	problem := checkRanks(sources, c.Size())
	if owned < 0 {
		problem = fmt.Errorf("schedule: the owned length is %d", owned)
	}
	c, err := ranks.Open(c, "schedule.New", problem)
	if err != nil {
		return nil, err
	}
	p, err := FromSources(c, owned, sources)
	if err != nil {
		return nil, err
	}
	if err := c.Agree(p.checkServed()); err != nil {
		return nil, err
	}
	return p, nil
}

func checkRanks[S Source](sources []S, size int) error {
	for i := range sources {
		if rank := source(sources[i]).Rank; rank < nobody || rank >= size {
			return fmt.Errorf("schedule: value %d is wanted from rank %d, of %d", i, rank, size)
		}
	}
	return nil
}

func (p *Plan) checkServed() error {
	for _, l := range p.serves {
		for position := range l.places.all() {
			if position < 0 || position >= p.owned {
				return fmt.Errorf("schedule: it owns %d values, but rank %d wants position %d", p.owned, l.rank, position)
			}
		}
	}
	return nil
}

// FromSources is [New] within a collective that is open, for sources that are known to exist.
func FromSources[S Source](c *comm.Comm, owned int, sources []S) (*Plan, error) {
	p := newPlan(c, owned, len(sources))
	f := scratch.OpenFrame()
	defer f.Close()
	arrived, err := ranks.Deliver(c, f, p.planWants(f, groupSources(f, sources, c.Size())))
	if err != nil {
		return nil, fmt.Errorf("schedule: %w", err)
	}
	p.serves = newLinks(ranks.Parts(arrived[0].Counts), arrived[0].Data)
	return p, nil
}

// wishes are the values that a rank wants, in order of the ranks that have them.
type wishes struct {
	counts           []int // by rank
	positions, slots []int // in that rank's owned array, and in the wanted one
}

func groupSources[S Source](f *scratch.Frame, sources []S, size int) wishes {
	owners := scratch.Numbers[int32](f, len(sources))
	for slot := range sources {
		owners[slot] = int32(source(sources[slot]).Rank - nobody)
	}
	grouped := ranks.GroupPositions[int](f, ranks.GroupBy(owners, size-nobody))
	unserved := grouped.Counts[0]
	w := wishes{counts: grouped.Counts[1:], slots: grouped.Data[unserved:], positions: scratch.Numbers[int](f, len(sources)-unserved)}
	for i, slot := range w.slots {
		w.positions[i] = source(sources[slot]).Position
	}
	return w
}

// planWants returns the positions to ask each rank for, without repeats.
func (p *Plan) planWants(f *scratch.Frame, w wishes) ranks.Column[int] {
	counts, positions, slots := w.counts, w.positions, w.slots
	requests := positions[:0]
	for rank, count := range counts {
		if count == 0 {
			continue
		}
		l := link{rank: rank, count: count}
		// A rank's own values do not travel.
		if rank != p.comm.Rank() && !distinct.All(f, positions[:count]) {
			l.count, l.repeats = dropRepeats(f, positions[:count], slots[:count])
		}
		l.places, counts[rank] = newPlaces(slots[:l.count]), l.count
		p.wants, requests = append(p.wants, l), append(requests, positions[:l.count]...)
		positions, slots = positions[count:], slots[count:]
	}
	return ranks.Column[int]{Data: requests, Counts: counts}
}

// dropRepeats keeps the first mention of each position, with its slot, and
// returns their number. Their order is kept, so that a step writes the wanted
// array from front to back.
func dropRepeats(f *scratch.Frame, positions, slots []int) (kept int, repeats []repeat) {
	values, numbers := distinct.Number(f, positions)
	repeats = make([]repeat, 0, len(positions)-len(values))
	keptAs := values // for each, 1 + its number in the message
	clear(keptAs)
	for i, number := range numbers {
		if value := keptAs[number] - 1; value >= 0 {
			repeats = append(repeats, repeat{value: value, first: slots[value], place: slots[i]})
			continue
		}
		positions[kept], slots[kept] = positions[i], slots[i]
		kept++
		keptAs[number] = kept
	}
	return kept, repeats
}
