package schedule

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/sortkernels"
)

// A Source is a place in some rank's owned array.
type Source struct{ Rank, Position int }

// Nobody is the rank of a value that no rank has. Steps leave its place alone.
const Nobody = -1

// New returns the schedule for an owned array of the given length, and a wanted
// one whose i-th value comes from sources[i]. It is collective. A source that
// does not exist is an error on every rank.
func New(c *comm.Comm, owned int, sources []Source) (*Schedule, error) {
	counts, problem := countByRank(sources, c.Size())
	if owned < 0 {
		problem = fmt.Errorf("schedule: the owned length is %d", owned)
	}
	if err := c.Agree(problem); err != nil {
		return nil, err
	}
	s := &Schedule{comm: c.Library(), owned: owned, wanted: len(sources)}
	requests := s.planWants(sources, counts)
	served, servedCounts, err := comm.Alltoallv(s.comm, requests, counts, nil)
	if err != nil {
		return nil, fmt.Errorf("schedule: %w", err)
	}
	if err := c.Agree(s.planServes(served, servedCounts)); err != nil {
		return nil, err
	}
	return s, nil
}

func countByRank(sources []Source, ranks int) ([]int, error) {
	counts := make([]int, 1+ranks) // Nobody's first
	for i, source := range sources {
		if source.Rank < Nobody || source.Rank >= ranks {
			return nil, fmt.Errorf("schedule: value %d is wanted from rank %d, of %d", i, source.Rank, ranks)
		}
		counts[1+source.Rank]++
	}
	return counts[1:], nil
}

// planWants returns the positions to ask each rank for, end to end, and lowers
// counts by the repeats that it leaves out.
func (s *Schedule) planWants(sources []Source, counts []int) (requests []int) {
	cursors, total := make([]int, len(counts)), 0
	for rank, count := range counts {
		cursors[rank], total = total, total+count
	}
	positions, slots := make([]int, total), make([]int, total)
	for slot, source := range sources {
		if source.Rank != Nobody {
			at := cursors[source.Rank]
			positions[at], slots[at], cursors[source.Rank] = source.Position, slot, at+1
		}
	}

	requests = positions[:0]
	for rank, count := range counts {
		if count == 0 {
			continue
		}
		l := link{rank: rank, count: count}
		if rank != s.comm.Rank() { // a rank's own values do not travel
			l.count, l.repeats = dropRepeats(positions[:count], slots[:count])
		}
		l.places, counts[rank] = newPlaces(slots[:l.count]), l.count
		s.wants, requests = append(s.wants, l), append(requests, positions[:l.count]...)
		positions, slots = positions[count:], slots[count:]
	}
	return requests
}

// dropRepeats keeps the first mention of each position, with its slot, and
// returns their number. Their order is kept, so that a step writes the wanted
// array from front to back.
func dropRepeats(positions, slots []int) (kept int, repeats []repeat) {
	ascending := true
	for i := 1; ascending && i < len(positions); i++ {
		ascending = positions[i-1] < positions[i]
	}
	if ascending {
		return len(positions), nil
	}

	sorted := slices.Clone(positions)
	mentions := make([]int, len(positions))
	for i := range mentions {
		mentions[i] = i
	}
	sortkernels.SortWithIdx(sorted, mentions)
	// For a repeat, 1 + the mention before it; and once passed, its number in the message.
	var earlier []int
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			if earlier == nil {
				earlier = make([]int, len(positions))
			}
			earlier[mentions[i]] = 1 + mentions[i-1]
		}
	}
	if earlier == nil {
		return len(positions), nil
	}

	for i, before := range earlier {
		if before == 0 {
			positions[kept], slots[kept], earlier[i] = positions[i], slots[i], kept
			kept++
		} else {
			earlier[i] = earlier[before-1]
			repeats = append(repeats, repeat{value: earlier[i], first: slots[earlier[i]], place: slots[i]})
		}
	}
	return kept, repeats
}

func (s *Schedule) planServes(positions, counts []int) error {
	for rank, count := range counts {
		if count == 0 {
			continue
		}
		for _, position := range positions[:count] {
			if position < 0 || position >= s.owned {
				return fmt.Errorf("schedule: it owns %d values, but rank %d wants position %d", s.owned, rank, position)
			}
		}
		s.serves = append(s.serves, link{rank: rank, count: count, places: newPlaces(positions[:count])})
		positions = positions[count:]
	}
	return nil
}
