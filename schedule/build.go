package schedule

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
)

// A Source is a place in some rank's owned array.
type Source struct{ Rank, Position int }

// Nobody is the rank of a value that no rank has. Steps leave its place alone.
const Nobody = -1

// New returns the schedule for an owned array of the given length, and a wanted
// one whose i-th value comes from sources[i]. It is collective. A source that
// does not exist is an error on every rank.
func New(c *comm.Comm, owned int, sources []Source) (*Schedule, error) {
	problem := checkRanks(sources, c.Size())
	if owned < 0 {
		problem = fmt.Errorf("schedule: the owned length is %d", owned)
	}
	c, err := ranks.Open(c, "schedule.New", problem)
	if err != nil {
		return nil, err
	}
	s, err := fromSources(c, owned, sources)
	if err != nil {
		return nil, err
	}
	if err := c.Agree(s.checkServed()); err != nil {
		return nil, err
	}
	return s, nil
}

func checkRanks(sources []Source, size int) error {
	for i, source := range sources {
		if source.Rank < Nobody || source.Rank >= size {
			return fmt.Errorf("schedule: value %d is wanted from rank %d, of %d", i, source.Rank, size)
		}
	}
	return nil
}

func (s *Schedule) checkServed() error {
	for _, l := range s.serves {
		for position := range l.places.all() {
			if position < 0 || position >= s.owned {
				return fmt.Errorf("schedule: it owns %d values, but rank %d wants position %d", s.owned, l.rank, position)
			}
		}
	}
	return nil
}

// fromSources is New without its checks.
func fromSources(c *comm.Comm, owned int, sources []Source) (*Schedule, error) {
	s := &Schedule{comm: c, owned: owned, wanted: len(sources)}
	f := scratch.OpenFrame()
	defer f.Close()
	arrived, err := ranks.Deliver(c, f, s.planWants(f, sources))
	if err != nil {
		return nil, fmt.Errorf("schedule: %w", err)
	}
	s.serves = newLinks(ranks.Parts(arrived[0].Counts), arrived[0].Data)
	return s, nil
}

func countByRank(sources []Source, size int) []int {
	counts := make([]int, 1+size) // Nobody's first
	for _, source := range sources {
		counts[1+source.Rank]++
	}
	return counts[1:]
}

// planWants returns the positions to ask each rank for, without repeats.
func (s *Schedule) planWants(f *scratch.Frame, sources []Source) ranks.Column[int] {
	counts := countByRank(sources, s.comm.Size())
	cursors, total := ranks.Starts(counts), ranks.Sum(counts)
	positions, slots := scratch.Borrow[int](f, total), scratch.Borrow[int](f, total)
	for slot, source := range sources {
		if source.Rank != Nobody {
			at := cursors[source.Rank]
			positions[at], slots[at], cursors[source.Rank] = source.Position, slot, at+1
		}
	}

	requests := positions[:0]
	for rank, count := range counts {
		if count == 0 {
			continue
		}
		l := link{rank: rank, count: count}
		// A rank's own values do not travel.
		if rank != s.comm.Rank() && !distinct.All(f, positions[:count]) {
			l.count, l.repeats = dropRepeats(f, positions[:count], slots[:count])
		}
		l.places, counts[rank] = newPlaces(slots[:l.count]), l.count
		s.wants, requests = append(s.wants, l), append(requests, positions[:l.count]...)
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
