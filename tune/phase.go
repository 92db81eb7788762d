package tune

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// A phase is one kind of step, taken for every class before the next kind begins.
type phase struct {
	steps func(*search) []step
	end   float64 // as a fraction of the budget; time that is left over goes to the next
	// optional steps are skipped once the phase is out of time.
	optional bool
}

// The stages get the most time, since they differ most between processors.
var phases = []phase{
	{steps: (*search).stageSteps, end: 0.35, optional: true},
	{steps: (*search).paramSteps, end: 0.60, optional: true},
	{steps: (*search).kernelSteps, end: 0.80, optional: true},
	{steps: (*search).confirmationSteps, end: 1},
}

// A step settles one question about one class.
type step struct {
	search *search
	name   string
	run    func(ctx context.Context, deadline time.Time) error
}

// weight is a step's claim on the time. Narrow keys are mostly counted, which
// leaves little to gain.
func (s step) weight() float64 {
	if s.search.class.KeyBits < 32 {
		return 0.2
	}
	return 1
}

// runPhase takes the steps of a phase, each in its share of the time that is left.
func (t *tuner) runPhase(ctx context.Context, p phase, searches []*search) error {
	steps := interleave(p, searches)
	weightLeft := 0.0
	for _, s := range steps {
		weightLeft += s.weight()
	}
	end := t.began.Add(scale(t.budget, p.end))
	for _, s := range steps {
		share := scale(time.Until(end), s.weight()/weightLeft)
		weightLeft -= s.weight()
		if p.optional && share <= 0 {
			s.search.skipped = append(s.search.skipped, s.name)
			continue
		}
		title := s.search.class.String() + ": " + s.name
		t.progress(title, min(float64(time.Since(t.began))/float64(t.budget), 1))
		if err := s.run(ctx, time.Now().Add(share)); err != nil {
			return fmt.Errorf("tune: %s: %w", title, err)
		}
	}
	return nil
}

// interleave lists the first step of every class, then the second, and so on, the
// widest keys first. If time runs out, no class then loses all of its steps.
func interleave(p phase, searches []*search) []step {
	var turns [][]step
	for _, s := range slices.Backward(searches) {
		for i, step := range p.steps(s) {
			if i == len(turns) {
				turns = append(turns, nil)
			}
			turns[i] = append(turns[i], step)
		}
	}
	return slices.Concat(turns...)
}

func scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
