package misuse

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/schedule"
)

// FarAhead has the last rank take more steps without partners than a journal remembers,
// while rank 0 waits in another to receive from it, or to send to it.
func FarAhead(c *comm.Comm) error {
	return cmp.Or(
		farAhead(c, "Gather(schedule 1; int64)", func(s *schedule.Schedule) error { return gathering[int64](s, 1, 1)() }),
		farAhead(c, "Scatter(schedule 1; Sum; int64)", func(s *schedule.Schedule) error {
			f := fieldOf[int64](s, 1, 1)
			return schedule.Scatter(s, f.Wanted, f.Owned, comm.Sum)
		}))
}

func farAhead(c *comm.Comm, name string, step func(*schedule.Schedule) error) error {
	return onDup(c, func(c *comm.Comm) error {
		s, ringErr := ring(c, longLink, true)
		empty, emptyErr := ring(c, 0, false)
		err := cmp.Or(ringErr, emptyErr)
		for range 3000 {
			if err == nil {
				err = step(onLastRank(c, empty, s))
			}
		}
		return names(c.Agree(err), "the ranks differ", name)
	})
}

// DifferentEarlierStep has the ranks differ in a step that is still under way while they
// wait in the next. That one is the same on all, but its message has met the earlier one.
func DifferentEarlierStep(c *comm.Comm) error {
	for _, n := range []int{shortLink, longLink} {
		for _, lastRankSends := range []bool{false, true} {
			err := onDup(c, func(c *comm.Comm) error { return differEarlier(c, n, lastRankSends) })
			if err != nil {
				return fmt.Errorf("links of %d values (the last rank sends: %v): %w", n, lastRankSends, err)
			}
		}
	}
	return nil
}

func differEarlier(c *comm.Comm, n int, lastRankSends bool) error {
	s, ringErr := ring(c, n, true)
	empty, emptyErr := ring(c, 0, false)
	if err := cmp.Or(ringErr, emptyErr); err != nil {
		return err
	}
	isLast, odd := c.Rank() == c.Size()-1, empty
	if isLast == lastRankSends {
		odd = s
	}
	first := schedule.BeginGather(odd, fieldOf[int64](odd, 1, 1))
	second := schedule.BeginGather(s, fieldOf[int64](s, 1, 2))
	var err error
	if isLast == lastRankSends {
		err = second.End()
	}
	err = c.Agree(err)
	_, _ = first.End(), second.End()
	return names(err, "Gather(schedule 1; int64)", "Gather(schedule 3; int64)")
}

// ManyUnderWay begins more steps than a journal remembers before it ends any, which is no mistake.
func ManyUnderWay(c *comm.Comm) error {
	s, err := ring(c, shortLink, false)
	if err != nil {
		return err
	}
	underWay := make([]schedule.Step, 1500)
	for i := range underWay {
		underWay[i] = schedule.BeginGather(s, fieldOf[int64](s, 1, 1))
	}
	for _, step := range underWay {
		err = cmp.Or(err, step.End())
	}
	return cmp.Or(err, c.Barrier())
}

// DifferentPolledSteps has the ranks call Test until their steps, which differ, have ended.
func DifferentPolledSteps(c *comm.Comm) error {
	return onDup(c, func(c *comm.Comm) error {
		s, err := ring(c, longLink, false)
		if err != nil {
			return err
		}
		fields := []schedule.AnyField{fieldOf[int64](s, 1, 1), fieldOf[float64](s, 1, 2)}
		step := s.BeginGather(fields[c.Rank()%2])
		for !step.Test() {
			runtime.Gosched()
		}
		return names(c.Agree(step.End()), "Gather(schedule 1; int64)", "Gather(schedule 1; float64)")
	})
}

// DifferentOnARange has two ranks differ on a view of their own, and then share the error
// with all ranks, whose tags that view has used.
func DifferentOnARange(c *comm.Comm) error {
	if c.Size() < 3 { // the view would be the communicator itself
		return nil
	}
	return onDup(c, func(c *comm.Comm) error {
		var err error
		if c.Rank() < 2 {
			err = stepAgainstBarrier(c.Range(0, 2))
		}
		if err := names(c.Agree(err), "Barrier", "Gather(schedule 1; int64)"); err != nil {
			return err
		}
		return c.Barrier()
	})
}

func stepAgainstBarrier(c *comm.Comm) error {
	s, err := ring(c, shortLink, false)
	if err != nil {
		return err
	}
	return onLastRank(c, c.Barrier, gathering[int64](s, 1, 1))()
}

// DifferentLateField has the last rank differ in a field that the text of a call has no room for.
func DifferentLateField(c *comm.Comm) error {
	return onDup(c, func(c *comm.Comm) error {
		s, err := ring(c, shortLink, false)
		if err != nil {
			return err
		}
		levels := append(slices.Repeat([]int{1}, 20), onLastRank(c, 2, 1))
		return names(c.Agree(gathering[int64](s, 1, levels...)()), "with other fields")
	})
}
