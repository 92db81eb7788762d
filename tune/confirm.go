package tune

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A verdict is the last measurement of a class: all of its changes together.
type verdict struct {
	changes []string // for people
	speedup race.Ratio
}

const (
	// confirmingErrors is more than winningErrors, since no rematch follows.
	confirmingErrors = 3
	// confirmingRounds are run however late it is. Fewer say too little about the error.
	confirmingRounds = 5
)

// margin is what chance could have added to a speed-up.
func margin(speedup race.Ratio) float64 { return confirmingErrors * speedup.StdErr }

func isClearGain(speedup race.Ratio) bool { return speedup.Log > margin(speedup) }

func confirmingUntil(deadline time.Time) race.Schedule {
	schedule := until(deadline)
	schedule.Rounds = confirmingRounds
	return schedule
}

// confirmationSteps returns the last step of a class that has changed.
func (s *search) confirmationSteps() []step {
	s.verdict.changes = s.changes(s.start[s.class], s.holder)
	if len(s.verdict.changes) == 0 {
		return nil
	}
	return []step{{s, "confirming the gain", s.confirm}}
}

// confirm times the holder against the starting point, on new keys, and goes back to
// that unless the gain is clear. Beside sizes that nothing was tuned on, it takes those
// at which each change won: no other could show one that is for threads or long arrays.
func (s *search) confirm(ctx context.Context, deadline time.Time) error {
	shapes := ladder(150, s.longest, 5)
	for _, w := range s.wins {
		for _, won := range w.shapes {
			if !slices.Contains(shapes, won) {
				shapes = append(shapes, won)
			}
		}
	}
	s.inputs = s.newInputs(s.class.KeyBits)
	times, err := s.race(ctx, confirmingUntil(deadline), s.cells(shapes), s.start[s.class], s.holder)
	if err != nil {
		return err
	}
	s.verdict.speedup = times.secondOverFirst()
	if !isClearGain(s.verdict.speedup) {
		s.holder = s.start[s.class]
	}
	return nil
}

// changes describes how one candidate differs from another.
func (s *search) changes(from, to candidate) []string {
	var changes []string
	before, after := s.recipeOf(from), s.recipeOf(to)
	for _, stage := range recipe.Stages {
		if before.Choice(stage) != after.Choice(stage) {
			changes = append(changes, fmt.Sprintf("%s %s -> %s", stage.Name, before.Choice(stage), after.Choice(stage)))
		}
	}
	for _, p := range recipe.Params {
		if before.Get(p) != after.Get(p) {
			changes = append(changes, fmt.Sprintf("%s %d -> %d", p.Name, before.Get(p), after.Get(p)))
		}
	}
	if !slices.Equal(from.bands, to.bands) {
		for _, b := range to.bands {
			changes = append(changes, fmt.Sprintf("%s from %d keys", b.kernel.Name, b.from))
		}
	}
	return changes
}
