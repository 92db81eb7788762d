package splitters

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// A gap is where one or more of the cuts that are sought still may be: after lo, and at
// hi at the latest.
type gap struct {
	lo, hi  Cut
	targets int
	allTie  bool // whether its keys are known to be one run of ties that must stay whole
}

func (g gap) size() int64 { return g.hi.Keys - g.lo.Keys }

// nearerEnd returns the end of g whose weight is nearer to a target, or hi if neither is.
func (g gap) nearerEnd(target int64) Cut {
	if target-g.lo.Weight < g.hi.Weight-target {
		return g.lo
	}
	return g.hi
}

type search[K Key] struct {
	*comm.Comm
	run     *Run[K]
	frame   *scratch.Frame
	random  *rand.PCG
	targets []int64
	gaps    []gap // for each target
}

// Find returns, for each of some ascending targets, the first cut that has at least that
// weight before it. If the run keeps its ties, it returns the nearer end of the ties in
// which the weight reaches the target. End is the cut after all keys. The first sample may
// be empty.
//
// Find is collective on a private view, and takes the same targets on all ranks.
func Find[K Key](c *comm.Comm, f *scratch.Frame, run *Run[K], first Sample[K], end Cut, targets []int64) ([]Cut, error) {
	return newSearch(c, f, run, end, targets).finish(first)
}

// FindAmong is [Find] for a search that starts from some ascending cuts, of which the last
// is the end. The run need be sorted only between neighbours that have a target between them.
func FindAmong[K Key](c *comm.Comm, f *scratch.Frame, run *Run[K], known []Cut, targets []int64) ([]Cut, error) {
	s := newSearch(c, f, run, known[len(known)-1], targets)
	s.narrow(known)
	return s.finish(Sample[K]{})
}

func newSearch[K Key](c *comm.Comm, f *scratch.Frame, run *Run[K], end Cut, targets []int64) *search[K] {
	s := &search[K]{c, run, f, rand.NewPCG(uint64(c.Rank()), 1), targets, make([]gap, len(targets))}
	for i, target := range targets {
		if target > 0 {
			s.gaps[i].hi = end
		}
	}
	return s
}

// finish narrows the gaps until all cuts are known, and returns those.
func (s *search[K]) finish(first Sample[K]) ([]Cut, error) {
	start := s.frame.Mark()
	defer s.frame.Rewind(start)
	if len(first.keys) > 0 && len(s.openGaps()) > 0 {
		if err := s.narrowBySumming(first); err != nil {
			return nil, err
		}
	}
	for open := s.openGaps(); len(open) > 0; open = s.openGaps() {
		s.frame.Rewind(start)
		if err := s.round(open); err != nil {
			return nil, err
		}
	}
	cuts := make([]Cut, len(s.targets))
	for i, g := range s.gaps {
		cuts[i] = g.hi
		if s.run.KeepTies {
			cuts[i] = g.nearerEnd(s.targets[i])
		}
	}
	return cuts, nil
}

// openGaps returns the distinct gaps of the cuts that are not yet known.
func (s *search[K]) openGaps() (open []gap) {
	for i, g := range s.gaps {
		endsAtTarget := s.run.Weights == nil && g.hi.Keys == s.targets[i]
		if g.size() <= 1 || g.allTie || endsAtTarget {
			continue
		}
		if len(open) == 0 || open[len(open)-1].lo.Keys != g.lo.Keys {
			open = append(open, g)
		}
		open[len(open)-1].targets++
	}
	return open
}

// minKeysEach in a sample, for each cut, shrink its gap about sixteenfold.
const minKeysEach = 32

// round gathers a sample of the open gaps, and narrows them by it.
func (s *search[K]) round(open []gap) error {
	var candidates, targets int64
	for _, g := range open {
		candidates, targets = candidates+g.size(), targets+int64(g.targets)
	}
	budget := max(sampleKeys, minKeysEach*targets)
	complete := candidates <= budget

	var positions []int
	for _, g := range open {
		stride := int64(1)
		if !complete {
			// More than the square root would leave the next round with less to do than this.
			wanted := min(budget*int64(g.targets)/targets, 2*int64(math.Sqrt(float64(g.size())*float64(g.targets))))
			stride = max(g.size()/wanted, 1)
		}
		positions = appendSpaced(positions, g.lo.Own, g.hi.Own, int(min(stride, math.MaxInt/2)), s.random)
	}
	blocks, err := ranks.GatherBlocks(s.Comm, s.frame, s.run.AppendKeys(nil, positions))
	if err != nil {
		return err
	}
	sample := s.run.ReadSample(blocks, positions)
	if complete && s.run.Weights == nil && !s.run.KeepTies {
		s.narrowByCounting(sample, open)
		return nil
	}
	return s.narrowBySumming(sample)
}

// orderOf returns the order of a sample's keys, and the range of the caller's among them.
func (s *search[K]) orderOf(sample Sample[K]) (order []int, ownFrom, ownTo int) {
	order = scratch.Numbers[int](s.frame, len(sample.keys))
	s.run.argsort(order, sample.keys)
	return order, sample.starts[s.Rank()], sample.starts[s.Rank()+1]
}

// narrowBySumming finds the cuts at each key of a sample, by one reduction.
func (s *search[K]) narrowBySumming(sample Sample[K]) error {
	if !s.run.KeepTies {
		cuts, err := s.run.CutsAt(s.Comm, s.frame, s.positionsOfKeys(sample))
		if err == nil {
			s.narrow(cuts)
		}
		return err
	}
	cuts, err := s.run.CutsAt(s.Comm, s.frame, s.positionsAroundTies(sample))
	if err != nil {
		return err
	}
	s.narrow(cuts)
	for i := range s.gaps {
		g := &s.gaps[i]
		ties := sort.Search(len(cuts)/2, func(pair int) bool { return cuts[2*pair].Keys >= g.lo.Keys })
		if 2*ties < len(cuts) && cuts[2*ties] == g.lo && cuts[2*ties+1] == g.hi {
			g.allTie = true
		}
	}
	return nil
}

// positionsOfKeys returns how many of the caller's keys precede each key of a sample, in order.
func (s *search[K]) positionsOfKeys(sample Sample[K]) []int {
	order, ownFrom, ownTo := s.orderOf(sample)
	positions, position := scratch.Numbers[int](s.frame, len(order)), 0
	for i, j := range order {
		if ownFrom <= j && j < ownTo {
			position = sample.own[j-ownFrom]
		} else {
			position = s.run.Skip(position, sample.keys[j], j >= ownTo)
		}
		positions[i] = position
	}
	return positions
}

// positionsAroundTies returns where the caller's ties of each key of a sample start and
// end, in order.
func (s *search[K]) positionsAroundTies(sample Sample[K]) []int {
	order, _, _ := s.orderOf(sample)
	positions, end := scratch.Numbers[int](s.frame, 2*len(order))[:0], 0
	for i, j := range order {
		key := sample.keys[j]
		if i > 0 && key == sample.keys[order[i-1]] {
			continue
		}
		start := s.run.Skip(end, key, false)
		end = s.run.Skip(start, key, true)
		positions = append(positions, start, end)
	}
	return positions
}

// narrowByCounting finds the cut before each key of a sample that fills the open gaps.
// That takes no message.
func (s *search[K]) narrowByCounting(sample Sample[K], open []gap) {
	order, ownFrom, ownTo := s.orderOf(sample)
	cuts := scratch.Borrow[Cut](s.frame, len(order))[:0]
	for _, g := range open {
		cut := g.lo
		for _, j := range order[len(cuts):][:g.size()] {
			cuts = append(cuts, cut)
			cut.Keys, cut.Weight = cut.Keys+1, cut.Weight+1
			if uint(j-ownFrom) < uint(ownTo-ownFrom) {
				cut.Own++
			}
		}
	}
	s.narrow(cuts)
}

// narrow shrinks each gap by some ascending cuts.
func (s *search[K]) narrow(cuts []Cut) {
	for t, target := range s.targets {
		g, i := &s.gaps[t], sort.Search(len(cuts), func(i int) bool { return cuts[i].Weight >= target })
		if i < len(cuts) && cuts[i].Keys < g.hi.Keys {
			g.hi = cuts[i]
		}
		if i > 0 && cuts[i-1].Keys > g.lo.Keys {
			g.lo = cuts[i-1]
		}
	}
}
