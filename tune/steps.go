package tune

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A step settles one question about one class.
type step struct {
	search *search
	name   string
	bands  []band
	run    func(ctx context.Context, pace time.Duration) error
}

// firstRaceShare of a step's time is for its first race. The rest is what rematches take on average.
const firstRaceShare = 0.55

// contest returns a step whose challengers are made from the holder at that time.
func (s *search) contest(name string, bands []band, challengers func() []candidate) step {
	return step{s, name, bands, func(ctx context.Context, pace time.Duration) error {
		return s.challenge(ctx, scale(pace, firstRaceShare), bands, challengers())
	}}
}

// shortest is the least length that is timed. Shorter arrays go straight to a network.
const shortest = 16

func (s *search) allBands() []band { return s.bands(shortest, s.longest, 1) }

// openingSteps choose what to improve on, if a profile has rules for the class.
func (s *search) openingSteps() []step {
	inUse := s.candidateIn(cmp.Or(s.inUse, s.defaults))
	if len(s.start) == 0 && len(inUse) == 0 {
		return nil
	}
	// Under another kernel, the stages and parameters that follow might have no effect.
	rivals := []candidate{s.candidateIn(s.defaults), inUse, s.withKernel(s.start, s.ownKernel(), 0, unbounded)}
	// Longer arrays would take the time, and the last step has them.
	bands := s.bands(shortest, 1<<18, 1)
	return []step{s.contest("the profile in use", bands, func() []candidate { return rivals })}
}

// applies reports whether a trial is for the class and for what the holder runs, and has its threads.
func (s *search) applies(trial recipe.Trial) bool {
	chosen := s.recipeOf(s.holder).Choices()
	return trial.Sorts.Includes(s.class) && trial.Threads <= runtime.GOMAXPROCS(0) &&
		(trial.With == "" || slices.Contains(chosen[:], trial.With))
}

// stageSteps returns a step for each stage that offers the class a choice.
func (s *search) stageSteps() []step {
	var steps []step
	for _, stage := range recipe.Stages {
		if trial := stage.Trial; s.applies(trial) && len(stage.Offered(s.target, s.class)) > 1 {
			steps = append(steps, s.contest(stage.Name, s.bands(trial.From, trial.To, 1), func() []candidate { return s.alternatives(s.holder, stage) }))
		}
	}
	return steps
}

// revisitSteps try the stages again if anything has changed, since another may suit that better.
func (s *search) revisitSteps() []step {
	if len(s.wonIn) == 0 {
		return nil
	}
	return s.stageSteps()
}

// alternatives returns c with each other implementation of a stage. One may lose only because
// a stage within it is badly chosen, so those are varied too.
func (s *search) alternatives(c candidate, stage *recipe.Stage) []candidate {
	var all []candidate
	for _, name := range stage.Offered(s.target, s.class) {
		if name == s.recipeOf(c).Choice(stage) {
			continue
		}
		changed := s.withStage(c, stage, name)
		all = append(all, changed)
		for _, inner := range recipe.Stages {
			if inner.Trial.With == name {
				all = append(all, s.alternatives(changed, inner)...)
			}
		}
	}
	return all
}

// paramSteps returns a step for each parameter that matters to the class.
func (s *search) paramSteps() []step {
	var steps []step
	for _, p := range recipe.Params {
		if !s.applies(p.Trial) {
			continue
		}
		values, from, to := s.valuesOf(p), p.Trial.From, p.Trial.To
		if to == 0 {
			from, to = values[0], 2*values[len(values)-1]
		}
		steps = append(steps, s.contest(p.Name, s.bands(from, to, max(p.Trial.Threads, 1)), func() (challengers []candidate) {
			for _, value := range values {
				challengers = append(challengers, s.withParam(s.holder, p, value))
			}
			return challengers
		}))
	}
	return steps
}

// valuesOf returns the values to try for p, ascending.
func (s *search) valuesOf(p *recipe.Param) []int {
	var values []int
	for _, factor := range p.Trial.Factors {
		value := math.Round(factor * float64(s.defaultRecipe().Get(p)))
		values = append(values, int(min(max(value, float64(p.Min)), float64(p.Max))))
	}
	return values
}

// kernelEdges divide the lengths that may get different kernels: those for about one network,
// those that fit in cache, and the rest up to the longest that is timed.
func (t *tuner) kernelEdges() []int {
	return slices.Compact([]int{0, min(1<<10, t.longest), min(1<<16, t.longest), t.longest})
}

// kernelSteps try the target's kernels, and the radix kernel of its fallback if that has vectors.
// The rest have never been close, and are slow to time.
func (s *search) kernelSteps() []step {
	kernels := []recipe.Kernel{s.ownKernel(), recipe.KernelFor(s.target, false)}
	if narrower := s.target.Fallback; narrower != nil && narrower.VectorBytes > 0 {
		kernels = append(kernels, recipe.KernelFor(narrower, true))
	}
	var steps []step
	edges := s.kernelEdges()
	for i, to := range edges[1:] {
		from := edges[i]
		steps = append(steps, s.contest("kernels", s.bands(max(from, shortest), to, 1), func() (challengers []candidate) {
			for _, kernel := range kernels {
				challengers = append(challengers, s.withKernel(s.holder, kernel, from, to))
			}
			return challengers
		}))
	}
	return steps
}
