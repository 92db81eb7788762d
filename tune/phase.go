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
	// These two are fractions of the budget. Time that is left at the end goes to the next
	// phase. Past the end, steps run their least rounds, and past the cutoff they are skipped.
	end, cutoff float64
}

// never is the cutoff of steps that are taken however late it is.
const never = 0

// The stages get the most time, and may take that of the parameters, since they differ
// most between processors.
var phases = []phase{
	{steps: (*search).stageSteps, end: 0.30, cutoff: 0.55},
	{steps: (*search).revisitSteps, end: 0.38, cutoff: 0.62},
	{steps: (*search).paramSteps, end: 0.62, cutoff: 0.62},
	{steps: (*search).kernelSteps, end: 0.78, cutoff: 0.88},
	{steps: (*search).reviewSteps, end: 0.88, cutoff: never},
	{steps: (*search).confirmationSteps, end: 1, cutoff: never},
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
		if p.cutoff != never && time.Since(t.began) >= scale(t.budget, p.cutoff) {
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
