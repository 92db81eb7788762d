//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// A lengthMix draws the lengths of segments.
type lengthMix struct {
	name    string
	isShort bool // whether none has over 16 keys
	draw    func(r *rand.Rand) int
}

func evenMix(least, most int) lengthMix {
	name := fmt.Sprint(least, "-", most)
	if least == most {
		name = fmt.Sprint(most)
	}
	return lengthMix{name, most <= 16, func(r *rand.Rand) int { return least + r.IntN(most-least+1) }}
}

var lengthMixes = []lengthMix{
	evenMix(2, 2), evenMix(4, 4), evenMix(8, 8), evenMix(12, 12), evenMix(16, 16), evenMix(0, 3), evenMix(1, 16),
	evenMix(1, 64), evenMix(17, 17), evenMix(32, 32), evenMix(1, 1000),
	// As the degrees of a graph often are, one in n is at least n.
	{"power-law", false, func(r *rand.Rand) int { return int(min(1/r.Float64(), 10_000)) }},
}

// segments are keys, and the offsets that cut them.
type segments[K order.Key] struct {
	keys    []K
	offsets []int
}

// A segmentDealer fills s anew.
type segmentDealer[K order.Key] func(s *segments[K], r *rand.Rand) error

func segmentRows(corpus string) []row {
	return slices.Concat(
		meshDealer[int32](corpus).rows("mesh", true), meshDealer[int64](corpus).rows("mesh", true),
		mixRows[uint32](), mixRows[float32](), mixRows[int64](), mixRows[float64]())
}

func mixRows[K order.Key]() (rows []row) {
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
		rows = append(rows, segmentDealer[K](deal).rows(mix.name, mix.isShort)...)
	}
	return rows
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

func (deal segmentDealer[K]) rows(name string, isShort bool) []row {
	beside := func(work string, t target, peer string, sort segmentSort[K]) row {
		start := func(r *rand.Rand) (contest, error) { return deal.contest(peer, sort, r) }
		return row{name: fmt.Sprintf("%s/%T/%s", work, K(0), name), target: t, start: start}
	}
	rows := []row{beside("segments-each", floor, sortName, timeSortOfEach[K])}
	if isShort {
		rows = append(rows, beside("segments", segmentTarget(8*raw.Size[K]()), "vqsort", timeVqsortSegments[K]))
	}
	return rows
}

// A segmentSort sorts each segment, and returns how long that took.
type segmentSort[K order.Key] func(keys []K, offsets []int) time.Duration

func timeSortSegments[K order.Key](keys []K, offsets []int) time.Duration {
	return race.Time(func() { sortkernels.SortSegments(keys, offsets) })
}

func timeSortOfEach[K order.Key](keys []K, offsets []int) time.Duration {
	return race.Time(func() {
		for i, end := range offsets[1:] {
			sortkernels.Sort(keys[offsets[i]:end])
		}
	})
}

func (deal segmentDealer[K]) contest(peer string, peerSort segmentSort[K], r *rand.Rand) (contest, error) {
	var s segments[K]
	if err := deal(&s, r); err != nil {
		return contest{}, err
	}
	work := make([]K, len(s.keys))
	contestant := func(name string, sort segmentSort[K]) race.Contestant {
		run := func() (time.Duration, error) {
			copy(work, s.keys)
			return sort(work, s.offsets), nil
		}
		check := func() error {
			for i, to := range s.offsets[1:] {
				if from := s.offsets[i]; !workload.IsSortOf(work[from:to], s.keys[from:to]) {
					return fmt.Errorf("%s gave %w", name, race.ErrWrong)
				}
			}
			return nil
		}
		return race.Contestant{Name: name, Run: run, Check: check}
	}
	contestants := []race.Contestant{contestant(ourName, timeSortSegments[K]), contestant(peer, peerSort)}
	return contest{race.Heat{Deal: func() error { return deal(&s, r) }, Contestants: contestants}, len(work)}, nil
}
