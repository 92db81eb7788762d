// Package race times ways of doing the same work, so that they can be compared
// on a machine whose speed drifts.
//
// A race is run in rounds. In each, the contestants take turns on the same fresh
// input, and their results are checked. Two contestants are compared by the
// ratios of their times within rounds, which cancel whatever slowed a whole round.
package race

import (
	"context"
	"errors"
	"time"
)

// A Contestant is one way of doing the work.
type Contestant struct {
	Name string

	// Run works on the input that was last dealt, which it must leave as it is.
	// It times itself, since only it knows what is preparation, and the work
	// may be done by another process or by the slowest of several.
	Run func() (time.Duration, error)

	// Check, if not nil, checks the result of the Run just before it.
	Check func() error
}

// ErrWrong is wrapped by the error of a check that found a wrong result.
var ErrWrong = errors.New("a wrong result")

// A Heat is contestants that share an input.
type Heat struct {
	Deal        func() error // makes a fresh input; nil if that never changes
	Contestants []Contestant
}

// A Schedule says how long a race goes on. Before the rounds that it counts comes
// one that warms up, in which every result is checked and no time is kept.
//
// Unless MaxRounds exceeds Rounds, no decision depends on the clock, so ranks
// that run the same race stay in step.
type Schedule struct {
	Rounds int // are run however long they take

	// Further rounds, up to MaxRounds in all, are run as long as one like the
	// last would end before the Deadline.
	MaxRounds int
	Deadline  time.Time

	// CheckOnce checks only the warm-up, which leaves more time for rounds.
	CheckOnce bool
}

// Run races one heat, and returns the times of each contestant. It stops at the
// first error, or before the next turn once ctx is done.
func (s Schedule) Run(ctx context.Context, heat Heat) ([]Times, error) {
	times, err := s.RunAll(ctx, []Heat{heat})
	if err != nil {
		return nil, err
	}
	return times[0], nil
}

// RunAll is like [Schedule.Run] for several heats, and returns times by heat and
// then by contestant. Each round goes through all the heats, so that a slow
// spell costs each of them a round, rather than one of them all its rounds.
func (s Schedule) RunAll(ctx context.Context, heats []Heat) ([][]Times, error) {
	times := make([][]Times, len(heats))
	for h, heat := range heats {
		times[h] = make([]Times, len(heat.Contestants))
	}
	var lastRound time.Duration
	for round := 0; s.allows(round, lastRound); round++ {
		start, isWarmUp := time.Now(), round == 0
		for h, heat := range heats {
			elapsed, err := heat.runRound(ctx, round, isWarmUp || !s.CheckOnce)
			if err != nil {
				return nil, err
			}
			if isWarmUp {
				continue
			}
			for c := range elapsed {
				times[h][c] = append(times[h][c], elapsed[c])
			}
		}
		lastRound = time.Since(start)
	}
	return times, nil
}

// allows reports whether a round should be run. The warm-up is round 0.
func (s Schedule) allows(round int, expected time.Duration) bool {
	if round <= s.Rounds {
		return true
	}
	return round <= s.MaxRounds && expected < time.Until(s.Deadline)
}

// runRound deals an input, and returns each contestant's time on it.
func (h Heat) runRound(ctx context.Context, round int, check bool) ([]time.Duration, error) {
	if h.Deal != nil {
		if err := h.Deal(); err != nil {
			return nil, err
		}
	}
	times := make([]time.Duration, len(h.Contestants))
	for _, c := range turns(len(h.Contestants), round) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		contestant := h.Contestants[c]
		elapsed, err := contestant.Run()
		if err == nil && check && contestant.Check != nil {
			err = contestant.Check()
		}
		if err != nil {
			return nil, err
		}
		times[c] = max(elapsed, time.Nanosecond) // a coarse clock may say 0, which has no ratio
	}
	return times, nil
}

// Time returns how long work takes.
func Time(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
