//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// A lengthMix draws the lengths of segments.
type lengthMix struct {
	name string
	draw func(r *rand.Rand) int
}

func evenMix(least, most int) lengthMix {
	name := fmt.Sprint(least, "-", most)
	if least == most {
		name = fmt.Sprint(most)
	}
	return lengthMix{name, func(r *rand.Rand) int { return least + r.IntN(most-least+1) }}
}

var lengthMixes = []lengthMix{
	evenMix(2, 2), evenMix(4, 4), evenMix(8, 8), evenMix(12, 12), evenMix(16, 16), evenMix(0, 3), evenMix(1, 16),
	evenMix(1, 64), evenMix(17, 17), evenMix(32, 32), evenMix(1, 1000),
	// As the degrees of a graph often are, one in n is at least n.
	{"power-law", func(r *rand.Rand) int { return int(min(1/r.Float64(), 10_000)) }},
}

// segments are keys, and the offsets that cut them.
type segments[K order.Key] struct {
	keys    []K
	offsets []int
}

// A segmentDealer fills s anew.
type segmentDealer[K order.Key] func(s *segments[K], r *rand.Rand) error

func segmentComparisons(corpus string) []comparison {
	return slices.Concat(
		[]comparison{meshDealer[int32](corpus).comparison("mesh"), meshDealer[int64](corpus).comparison("mesh")},
		mixComparisons[uint32](), mixComparisons[float32](), mixComparisons[int64](), mixComparisons[float64]())
}

func mixComparisons[K order.Key]() (all []comparison) {
	for _, mix := range lengthMixes {
		deal := func(s *segments[K], r *rand.Rand) error {
			s.keys, s.offsets = slices.Grow(s.keys[:0], race.BatchKeys)[:race.BatchKeys], append(s.offsets[:0], 0)
			workload.Fill(s.keys, workload.Uniform, r)
			for end := 0; end < len(s.keys); {
				end = min(end+mix.draw(r), len(s.keys))
				s.offsets = append(s.offsets, end)
			}
			return nil
		}
		all = append(all, segmentDealer[K](deal).comparison(mix.name))
	}
	return all
}

// meshDealer deals the adjacency lists of the corpus's mesh. Each of its edges is the neighbour << 32
// plus the vertex, in the order of the vertices.
func meshDealer[K int32 | int64](corpus string) segmentDealer[K] {
	return func(s *segments[K], _ *rand.Rand) error {
		if s.keys != nil {
			return nil
		}
		f, err := keyfile.Open(filepath.Join(corpus, "mesh-edge-reversed.npy"), keyfile.Options{})
		if err != nil {
			return err
		}
		defer f.Close()
		edges, err := keyfile.Read[uint64](f, 0, f.Len)
		for i, edge := range edges {
			if i == 0 || uint32(edge) != uint32(edges[i-1]) {
				s.offsets = append(s.offsets, i)
			}
			s.keys = append(s.keys, K(edge>>32))
		}
		s.offsets = append(s.offsets, len(edges))
		return err
	}
}

func (deal segmentDealer[K]) comparison(name string) comparison {
	return comparison{name: fmt.Sprintf("segments/%T/%s", K(0), name), start: deal.contest}
}

// A segmentSort sorts each segment, and returns how long that took.
type segmentSort[K order.Key] func(keys []K, offsets []int) time.Duration

func timeSortSegments[K order.Key](keys []K, offsets []int) time.Duration {
	return race.Time(func() { sortkernels.SortSegments(keys, offsets) })
}

func (deal segmentDealer[K]) contest(r *rand.Rand) (harness.Contest, error) {
	var s segments[K]
	if err := deal(&s, r); err != nil {
		return harness.Contest{}, err
	}
	work := make([]K, len(s.keys))
	contestant := func(name string, sort segmentSort[K]) race.Contestant {
		run := func() (time.Duration, error) {
			copy(work, s.keys)
			return sort(work, s.offsets), nil
		}
		isRight := func() bool {
			for i, to := range s.offsets[1:] {
				if from := s.offsets[i]; !workload.IsSortOf(work[from:to], s.keys[from:to]) {
					return false
				}
			}
			return true
		}
		return race.Contestant{Name: name, Run: run, Check: check(name, isRight)}
	}
	contestants := []race.Contestant{contestant(ourName, timeSortSegments[K]), contestant("vqsort", timeVqsortSegments[K])}
	return contestOf(race.Heat{Deal: func() error { return deal(&s, r) }, Contestants: contestants}, len(work), 1), nil
}
