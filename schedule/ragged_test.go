package schedule_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

// raggedAt returns the element at a source. Some are empty, and so are all of rank 1's.
func raggedAt(source schedule.Source) []int16 {
	if source.Rank == schedule.Nobody || source.Rank == 1 {
		return nil
	}
	return slices.Repeat([]int16{int16(100*source.Rank + source.Position)}, (source.Rank+3*source.Position)%5)
}

// checkRagged gathers from offsets that do not start at 0, into a reversed layout if asked.
func (p pattern) checkRagged(c *comm.Comm, reversed bool) error {
	sources := slices.Clone(p.sources[c.Rank()])
	s, err := schedule.New(c, p.owned[c.Rank()], sources)
	if err != nil {
		return err
	}
	if reversed {
		layout := schedule.Layout{Len: len(sources)}
		for i := range slices.Backward(sources) {
			layout.At = append(layout.At, i)
		}
		slices.Reverse(sources)
		if s, err = s.Rearranged(schedule.Layout{}, layout); err != nil {
			return err
		}
	}
	owned, offsets := []int16{-1, -1}, []int{2}
	for position := range s.Owned() {
		owned = append(owned, raggedAt(schedule.Source{Rank: c.Rank(), Position: position})...)
		offsets = append(offsets, len(owned))
	}
	want, wantOffsets := []int16{}, []int{0}
	for _, source := range sources {
		want = append(want, raggedAt(source)...)
		wantOffsets = append(wantOffsets, len(want))
	}
	got, gotOffsets, err := schedule.GatherRagged(s, append(owned, -1), offsets)
	return cmp.Or(err, same(got, want), same(gotOffsets, wantOffsets))
}

func TestGatherRagged(t *testing.T) {
	for seed := range uint64(90) {
		p := randomPattern(1+int(seed%9), rand.New(rand.NewPCG(seed, 7)))
		if err := faulttest.RunOnAny(len(p.owned), seed, func(c *comm.Comm) error { return p.checkRagged(c, seed%5 == 0) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestGatherRaggedFaults(t *testing.T) {
	faulttest.Check(t, 3, func(c *comm.Comm) error { return ring(3, 3, 0, 3).checkRagged(c, false) })
}

func gatherRagged[T any](values int, offsets ...int) func(*schedule.Schedule) error {
	return func(s *schedule.Schedule) error {
		_, _, err := schedule.GatherRagged(s, make([]T, values), offsets)
		return err
	}
}

func TestBadRaggedIsAnErrorOnEveryRank(t *testing.T) {
	right := gatherRagged[byte](4, 0, 1, 2, 3, 4)
	for want, wrong := range map[string]func(*schedule.Schedule) error{
		"0 offsets for 4 owned elements": gatherRagged[byte](4),
		"4 offsets for 4 owned elements": gatherRagged[byte](4, 0, 1, 2, 3),
		"offset 0 is -1":                 gatherRagged[byte](4, -1, 1, 2, 3, 4),
		"offset 2 is 1":                  gatherRagged[byte](4, 0, 2, 1, 3, 4),
		"offset 4 is 5":                  gatherRagged[byte](4, 0, 1, 2, 3, 5),
		"holds pointers":                 gatherRagged[string](4, 0, 1, 2, 3, 4),
		"it has values of int8":          gatherRagged[int8](4, 0, 1, 2, 3, 4),
		"it has values of int16":         gatherRagged[int16](4, 0, 1, 2, 3, 4),
	} {
		run(t, ring(3, 1), func(c *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
			call := right
			if c.Rank() == 2 {
				call = wrong
			}
			if err := fmt.Sprint(call(s)); !strings.Contains(err, want) || !strings.HasPrefix(err, "rank 2") {
				return fmt.Errorf("got %s, want %q", err, want)
			}
			return right(s)
		})
	}
}
