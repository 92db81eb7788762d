package tune

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A win is one change to the holder, and where it was seen to gain.
type win struct {
	before, after candidate
	shapes        []shape
}

// reviewSteps returns a step for each win, the latest first, so that no lucky change
// rides on the gain of another. The confirmation is enough for a win that is alone.
func (s *search) reviewSteps() []step {
	if len(s.wins) < 2 {
		return nil
	}
	var steps []step
	for _, w := range slices.Backward(s.wins) {
		steps = append(steps, step{s, "reviewing the changes", func(ctx context.Context, deadline time.Time) error {
			return s.review(ctx, deadline, w)
		}})
	}
	return steps
}

// review times the holder with and without a win, and undoes that unless its gain is clear.
func (s *search) review(ctx context.Context, deadline time.Time, w win) error {
	without := s.undone(s.holder, w)
	times, err := s.race(ctx, confirmingUntil(deadline), s.cells(w.shapes), without, s.holder)
	if err != nil {
		return err
	}
	if !isClearGain(times.secondOverFirst()) {
		s.dropped = append(s.dropped, s.changes(without, s.holder)...)
		s.holder = without
	}
	return nil
}

// undone returns c with whatever a win changed put back.
func (s *search) undone(c candidate, w win) candidate {
	before, after := s.recipeOf(w.before), s.recipeOf(w.after)
	for _, stage := range recipe.Stages {
		if before.Choice(stage) != after.Choice(stage) {
			c = s.withStage(c, stage, before.Choice(stage))
		}
	}
	for _, p := range recipe.Params {
		if before.Get(p) != after.Get(p) {
			c = s.withParam(c, p, before.Get(p))
		}
	}
	if !slices.Equal(w.before.bands, w.after.bands) {
		c = c.withBands(w.before.bands)
	}
	return c
}
