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
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/plan"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

// checkPush sends each element, which is its own source, to its rank and back.
func checkPush(c *comm.Comm, to [][]int) error {
	var mine, want []schedule.Source
	for rank := range to {
		for i, destination := range to[rank] {
			if rank == c.Rank() {
				mine = append(mine, schedule.Source{Rank: rank, Position: i})
			}
			if destination == c.Rank() {
				want = append(want, schedule.Source{Rank: rank, Position: i})
			}
		}
	}
	s, err := schedule.Push(c, to[c.Rank()])
	if err != nil {
		return err
	}
	got, back := make([]schedule.Source, s.Wanted()), make([]schedule.Source, s.Owned())
	if err := schedule.Gather(s, mine, got); err != nil {
		return err
	}
	if err := schedule.ScatterAny(s, got, back, comm.Replace); err != nil {
		return err
	}
	if !slices.Equal(got, want) || !slices.Equal(back, mine) {
		return fmt.Errorf("%v arrived and %v came back; want %v and %v", got, back, want, mine)
	}
	return nil
}

func TestPush(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 3))
		to := make([][]int, 1+seed%11)
		for rank := range to {
			for range r.IntN(3) * r.IntN(10) {
				to[rank] = append(to[rank], slices.Repeat([]int{r.IntN(len(to))}, 1+r.IntN(2)*r.IntN(40))...)
			}
		}
		if err := faulttest.RunOnAny(len(to), seed, func(c *comm.Comm) error { return checkPush(c, to) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestPushFaults(t *testing.T) {
	faulttest.Check(t, 3, func(c *comm.Comm) error { return checkPush(c, [][]int{{1, 0, 2, 1}, {}, {0, 0}}) })
}

func TestPushToNoRankIsAnErrorOnEveryRank(t *testing.T) {
	run(t, ring(3), func(c *comm.Comm, _ *schedule.Schedule, _ *commtest.Counter) error {
		for _, bad := range []int{3, -1} {
			_, err := schedule.Push(c, [][]int{{0}, {1, bad}, nil}[c.Rank()])
			if want := fmt.Sprintf("rank 1: schedule: element 1 is pushed to rank %d", bad); !strings.Contains(fmt.Sprint(err), want) {
				return fmt.Errorf("got %w, want %q", err, want)
			}
		}
		return checkPush(c, [][]int{{2}, {2}, {0}})
	})
}

func TestLinksMakeAScheduleWithNoMessage(t *testing.T) {
	run(t, ring(2), func(c *comm.Comm, _ *schedule.Schedule, counter *commtest.Counter) error {
		parts := []ranks.Part{{Rank: 0, Count: 2}, {Rank: 1, Count: 2}}
		served, slots, sends := []int{3, 0, 4, 1}, []int{2, 0, 1, 3}, counter.Sends.Load()
		links := plan.Links{Owned: 5, Wanted: 4, Route: ranks.Route{Out: parts, In: parts}, Served: served, Slots: slots}
		s := (*schedule.Schedule)(plan.FromLinks(ranks.Private(c), links))
		if sends = counter.Sends.Load() - sends; sends != 0 {
			return fmt.Errorf("it took %d messages", sends)
		}
		clear(served) // they are scratch
		clear(slots)
		got := make([]byte, 4)
		err := schedule.Gather(s, []byte([]string{"abcde", "ABCDE"}[c.Rank()]), got)
		return cmp.Or(err, same(got, []byte([]string{"aDdA", "bEeB"}[c.Rank()])))
	})
}

func same[T comparable](got, want []T) error {
	if !slices.Equal(got, want) {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
