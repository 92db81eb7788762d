package tune

import (
	"context"
	"fmt"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A phase is one kind of step, taken for every class before the next kind begins.
type phase struct {
	steps func(*search) []step
	end   float64 // as a fraction of the budget. Time that is left then goes to the next phase
}

// The parameters get the most time, since they are the most.
var phases = []phase{
	{(*search).openingSteps, 0.04},
	{(*search).stageSteps, 0.15},
	{(*search).paramSteps, 0.68},
	{(*search).revisitSteps, 0.73},
	{(*search).kernelSteps, 0.82},
	{(*search).confirmationSteps, 1},
}

// runPhase takes the steps of a phase, each in its share of the time that is left. It skips
// none: when time is up, they run their least rounds.
func (t *tuner) runPhase(ctx context.Context, p phase) error {
	var steps []step
	for _, s := range t.searches {
		steps = append(steps, p.steps(s)...)
	}
	weightLeft := 0.0
	for _, s := range steps {
		weightLeft += s.weight()
	}
	end := t.began.Add(scale(t.budget, p.end))
	for _, s := range steps {
		pace := scale(time.Until(end), weightOf(s.search.class)/weightLeft)
		weightLeft -= s.weight()
		title := s.search.class.String() + ": " + s.name
		t.progress(title, min(float64(time.Since(t.began))/float64(t.budget), 1))
		if err := s.run(ctx, pace); err != nil {
			return fmt.Errorf("tune: %s: %w", title, err)
		}
	}
	return nil
}

// weightOf returns a class's claim on the time. Narrow keys are mostly counted, which leaves little
// to gain, and a payload makes each round slower.
func weightOf(class recipe.Class) float64 {
	switch {
	case class.KeyBits < 32:
		return 0.3
	case class.Payload:
		return 1.5
	default:
		return 1
	}
}

func weightOfAll(classes []recipe.Class) (sum float64) {
	for _, class := range classes {
		sum += weightOf(class)
	}
	return sum
}

func (s step) weight() (sum float64) {
	for _, b := range s.bands {
		sum += weightOf(s.search.class) * b.weight()
	}
	return sum
}

func scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
