package misuse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/schedule"
)

// These many values travel behind their stamp, and apart from it.
const shortLink, longLink = 2, 20_000

// ring returns a schedule on which each rank wants n values of the next. If it is one-way,
// only rank 0 wants any, from the last rank.
func ring(c *comm.Comm, n int, isOneWay bool) (*schedule.Schedule, error) {
	from, wanted := (c.Rank()+1)%c.Size(), n
	if isOneWay {
		if from = c.Size() - 1; c.Rank() > 0 {
			wanted = 0
		}
	}
	sources := make([]schedule.Source, wanted)
	for i := range sources {
		sources[i] = schedule.Source{Rank: from, Position: i}
	}
	return schedule.New(c, n, sources)
}

// fieldOf returns a field whose owned values are all the mark.
func fieldOf[T comm.Number](s *schedule.Schedule, levels int, mark T) schedule.Field[T] {
	return schedule.Field[T]{Owned: slices.Repeat([]T{mark}, levels*s.Owned()), Wanted: make([]T, levels*s.Wanted()), Levels: levels}
}

// A wrongValues is the result of a step that wrote what its caller did not ask for.
type wrongValues string

func (w wrongValues) Error() string { return string(w) }

// gathering returns a gather of a field for each number of levels. No other has its mark.
func gathering[T comm.Number](s *schedule.Schedule, mark T, levels ...int) func() error {
	return func() error {
		var fields []schedule.Field[T]
		for _, n := range levels {
			fields = append(fields, fieldOf(s, n, mark))
		}
		err := schedule.BeginGather(s, fields...).End()
		for _, f := range fields {
			if i := slices.IndexFunc(f.Wanted, func(v T) bool { return v != mark && (err == nil || v != 0) }); i >= 0 {
				return wrongValues(fmt.Sprintf("a gather of %v wrote %v, with the error %v", mark, f.Wanted[i], err))
			}
		}
		return err
	}
}

// scattering returns a scatter that changes nothing, unless it gets another's values.
func scattering(s *schedule.Schedule, op comm.Op, mark, contribution int64) func() error {
	return func() error {
		f := fieldOf(s, 1, mark)
		err := schedule.Scatter(s, slices.Repeat([]int64{contribution}, s.Wanted()), f.Owned, op)
		if slices.Max(f.Owned) != mark || slices.Min(f.Owned) != mark {
			return wrongValues(fmt.Sprintf("a scatter with %v took other values, with the error %v", op, err))
		}
		return err
	}
}

// steps returns calls that differ in one thing each. Their names are the ends of their texts.
func steps(c *comm.Comm, n int, isOneWay bool) ([]collective, error) {
	heat, heatErr := ring(c, n, isOneWay)
	salt, saltErr := ring(c, n, isOneWay)
	return []collective{
		{"Gather(schedule 1; int64)", gathering[int64](heat, 1, 1)},
		{"Scatter(schedule 1; Sum; int64)", scattering(heat, comm.Sum, 2, 0)},
		{"Scatter(schedule 1; Max; int64)", scattering(heat, comm.Max, -3, -3)},
		{"Gather(schedule 3; int64)", gathering[int64](salt, 4, 1)},
		{"Gather(schedule 1; float64)", gathering[float64](heat, 5, 1)},
		{"Gather(schedule 1; int32)", gathering[int32](heat, 6, 1)},
		{"Gather(schedule 1; 3 levels of int64, int64)", gathering[int64](heat, 7, 3, 1)},
		{"Gather(schedule 1; int64, 3 levels of int64)", gathering[int64](heat, 8, 1, 3)},
	}, cmp.Or(heatErr, saltErr)
}

// DifferentSteps has the last rank begin each step while the others are in each other step
// or collective, and the other way round. It needs two ranks or more.
func DifferentSteps(c *comm.Comm) error {
	allSteps, stepsErr := steps(c, 0, false)
	others, othersErr := collectives(c)
	if err := cmp.Or(stepsErr, othersErr); err != nil {
		return err
	}
	var pairs [][2]int
	for step := range allSteps {
		for other := range step {
			pairs = append(pairs, [2]int{step, other}, [2]int{other, step})
		}
	}
	for other := len(allSteps); other < len(allSteps)+len(others); other++ {
		const gather, scatter = 0, 1
		pairs = append(pairs, [2]int{gather, other}, [2]int{other, gather}, [2]int{scatter, other}, [2]int{other, scatter})
	}
	for _, n := range []int{shortLink, longLink} {
		for _, isOneWay := range []bool{false, true} {
			for _, pair := range pairs {
				if err := onDup(c, func(c *comm.Comm) error { return differ(c, n, isOneWay, pair) }); err != nil {
					return fmt.Errorf("links of %d values (one-way: %v): %w", n, isOneWay, err)
				}
			}
		}
	}
	return nil
}

func onDup(c *comm.Comm, body func(*comm.Comm) error) error {
	dup, err := c.Dup()
	if err != nil {
		return err
	}
	defer dup.Free()
	return body(dup)
}

// differ makes two calls meet, and then shares any error, as a program would.
func differ(c *comm.Comm, n int, isOneWay bool, pair [2]int) error {
	calls, stepsErr := steps(c, n, isOneWay)
	others, othersErr := collectives(c)
	if err := cmp.Or(stepsErr, othersErr); err != nil {
		return err
	}
	calls = append(calls, others...)
	odd, usual := calls[pair[0]], calls[pair[1]]
	err := onLastRank(c, odd, usual).call()
	if _, isWrong := errors.AsType[wrongValues](err); isWrong {
		return fmt.Errorf("%s against %s: %w", odd.name, usual.name, err)
	}
	return names(c.Agree(err), odd.name, usual.name)
}

// names returns nil if err has all the texts.
func names(err error, texts ...string) error {
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			return fmt.Errorf("got %q, want an error that names %q", fmt.Sprint(err), texts)
		}
	}
	return nil
}

// SenderReturns has the last rank end with a step in which it only sends, while rank 0 waits
// in a barrier. It must be the last thing that the ranks do.
func SenderReturns(c *comm.Comm) error {
	dup, err := c.Dup()
	if err != nil {
		return err
	}
	s, err := ring(dup, shortLink, true)
	if err != nil {
		return err
	}
	if c.Rank() == c.Size()-1 {
		_ = gathering[int64](s, 1, 1)() // it need not learn of the mistake
		return nil
	}
	return names(dup.Barrier(), "Barrier", "Gather(schedule 1; int64)")
}

// SlowPartners has each rank in turn pause among steps that overlap each other and a
// barrier, and that the ranks end in different orders. One has a wrong argument, and that is
// the only error.
func SlowPartners(c *comm.Comm, pause time.Duration) error {
	short, shortErr := ring(c, shortLink, true)
	long, longErr := ring(c, longLink, false)
	if err := cmp.Or(shortErr, longErr); err != nil {
		return err
	}
	for slow := range c.Size() {
		dawdle := func() {
			if c.Rank() == slow {
				time.Sleep(pause)
			}
		}
		a, b, wrong := fieldOf[int32](short, 1, 1), fieldOf[int64](long, 1, 2), fieldOf[int64](long, 1, 3)
		if c.Rank() == slow {
			wrong.Wanted = nil
		}
		dawdle()
		first := schedule.BeginGather(short, a)
		dawdle()
		second, third := schedule.BeginGather(long, b), schedule.BeginGather(long, wrong)
		if c.Rank()%2 == 0 {
			first, second = second, first
		}
		err := cmp.Or(first.End(), c.Barrier())
		dawdle()
		if err = cmp.Or(err, second.End(), equal(b.Wanted[longLink-1:], 2)); err != nil {
			return err
		}
		isAffected := c.Rank() == slow || (c.Rank()+1)%c.Size() == slow
		if err := third.End(); (err != nil) != isAffected {
			return fmt.Errorf("with wrong arguments on rank %d, a step gave %q", slow, fmt.Sprint(err))
		}
	}
	return c.Barrier()
}
