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

// margin is what chance could have added to the speed-up.
func (v verdict) margin() float64 { return confirmingErrors * v.speedup.StdErr }

func (v verdict) confirmed() bool { return v.speedup.Log > v.margin() }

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
	for _, won := range s.wonAt {
		if !slices.Contains(shapes, won) {
			shapes = append(shapes, won)
		}
	}
	s.inputs = s.newInputs(s.class.KeyBits)
	schedule := until(deadline)
	schedule.Rounds = confirmingRounds
	times, err := s.race(ctx, schedule, s.cells(shapes), s.start[s.class], s.holder)
	if err != nil {
		return err
	}
	s.verdict.speedup = times.secondOverFirst()
	if !s.verdict.confirmed() {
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
