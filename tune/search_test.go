package tune

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

var keys64, pairs32 = recipe.Class{KeyBits: 64}, recipe.Class{KeyBits: 32, Payload: true}

// fasterIf is the cost of a recipe that does or does not have what a model favours.
// Kernels of other targets are slow, whatever they have.
func (s *search) fasterIf(r *recipe.Recipe, favoured bool) float64 {
	switch {
	case r.Kernel.Target != s.target:
		return 2
	case favoured:
		return 0.8
	default:
		return 1
	}
}

// choosing returns the defaults, with the implementation that a trial belongs to.
func (s *search) choosing(trial recipe.Trial) candidate {
	var chosen candidate
	for _, stage := range recipe.Stages {
		if stage.Offers(trial.With, s.target, s.class) {
			chosen = s.withStage(chosen, stage, trial.With)
		}
	}
	return chosen
}

func TestEveryImplementationCanBeChosen(t *testing.T) {
	for _, class := range []recipe.Class{keys64, pairs32} {
		s := searchOf(t, class)
		for _, stage := range recipe.Stages {
			s.holder = s.choosing(stage.Trial)
			if len(s.shapes(stage.Trial)) == 0 || !s.runs(stage.Trial) {
				continue
			}
			for _, name := range stage.Offered(s.target, class) {
				result := model{class: class, noise: 0.02, cost: func(r *recipe.Recipe, _ int) float64 {
					return s.fasterIf(r, r.Choice(stage) == name)
				}}.tune(t, startingFrom(map[recipe.Class]candidate{class: s.holder}))
				want := s.withStage(s.holder, stage, name)
				if *recipeAt(t, result, class, 1<<30) != *s.recipeOf(want) {
					t.Errorf("%s, with %s fastest:\n%s", class, name, result)
				}
				for _, rule := range result.Profile.Rules {
					if len(rule.Stages) != len(want.stages) || rule.Params != nil {
						t.Errorf("%s, with %s fastest: %+v spells a default out", class, name, rule)
					}
				}
			}
		}
	}
}

func TestAStageIsTriedAgainAfterALaterOneChanges(t *testing.T) {
	s := searchOf(t, keys64)
	stages := slices.DeleteFunc(slices.Clone(recipe.Stages), func(stage *recipe.Stage) bool {
		return stage.Trial.With != "" || len(s.stepsFor([]*recipe.Stage{stage})) == 0
	})
	if len(stages) < 2 {
		t.Skip("it takes two stages that offer a choice")
	}
	earlier, later, defaults := stages[0], stages[1], s.defaults()
	changed := func(r *recipe.Recipe, stage *recipe.Stage) bool { return r.Choice(stage) != defaults.Choice(stage) }
	result := model{class: keys64, noise: 0.02, cost: func(r *recipe.Recipe, _ int) float64 {
		return s.fasterIf(r, changed(r, later)) * s.fasterIf(r, changed(r, later) && changed(r, earlier))
	}}.tune(t)
	if got := recipeAt(t, result, keys64, 1<<30); !changed(got, earlier) || !changed(got, later) {
		t.Errorf("%s pays once %s has changed, but got:\n%s", earlier.Name, later.Name, result)
	}
}

func TestAStageWithinAnImplementationCannotHideIt(t *testing.T) {
	s := searchOf(t, keys64)
	inner := slices.IndexFunc(recipe.Stages, func(stage *recipe.Stage) bool {
		return stage.Trial.With != "" && len(s.alternatives(stage)) > 0
	})
	if inner < 0 {
		t.Skip("no stage within an implementation offers a choice")
	}
	within, pass := recipe.Stages[inner], recipe.Stages[inner].Trial.With
	outer := recipe.Stages[slices.IndexFunc(recipe.Stages, func(stage *recipe.Stage) bool { return stage.Check(pass) == nil })]
	s.holder = s.choosing(within.Trial)
	needed, start := s.alternatives(within)[0], s.withStage(s.holder, outer, s.alternatives(outer)[0])
	hasBoth := func(r *recipe.Recipe) bool { return r.Choice(outer) == pass && r.Choice(within) == needed }
	result := model{class: keys64, noise: 0.02, cost: func(r *recipe.Recipe, _ int) float64 {
		return s.fasterIf(r, hasBoth(r))
	}}.tune(t, startingFrom(map[recipe.Class]candidate{keys64: start}))
	if !hasBoth(recipeAt(t, result, keys64, 1<<30)) {
		t.Errorf("%s pays only with %s, but got:\n%s", pass, needed, result)
	}
}

// eachTunedParam calls test for each parameter that has a trial, with a search in
// which it matters, and the candidate that has chosen its implementation.
func eachTunedParam(t *testing.T, test func(t *testing.T, s *search, p *recipe.Param, chosen candidate)) {
	for _, p := range recipe.Params {
		if len(p.Trial.Sizes) == 0 {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			classes := slices.DeleteFunc(allClasses(), func(c recipe.Class) bool { return !p.Trial.Sorts.Includes(c) })
			s := searchOf(t, classes[len(classes)-1])
			chosen := s.choosing(p.Trial)
			s.holder = chosen
			if !slices.ContainsFunc(s.paramSteps(), func(one step) bool { return one.name == p.Name }) {
				t.Skip("its trial takes more threads, or another instruction set")
			}
			test(t, s, p, chosen)
		})
	}
}

func startingFrom(start map[recipe.Class]candidate) Option { return func(t *tuner) { t.start = start } }

// runsAt reports whether the implementation that p belongs to runs on n keys.
func runsAt(r *recipe.Recipe, p *recipe.Param, n int) bool {
	choices := r.Choices()
	if p.Trial.With != "" && !slices.Contains(choices[:], p.Trial.With) {
		return false
	}
	return !slices.ContainsFunc(p.Gates(), func(gate *recipe.Param) bool { return r.Get(gate) > n })
}

func TestEveryParameterCanBeMoved(t *testing.T) {
	eachTunedParam(t, func(t *testing.T, s *search, p *recipe.Param, chosen candidate) {
		start := startingFrom(map[recipe.Class]candidate{s.class: chosen})
		if p.IsCrossover() {
			testCrossover(t, s, p, start)
			return
		}
		values := s.otherValues(p)
		if len(values) == 0 {
			t.Skip("every multiple of its default is the same")
		}
		best := values[len(values)-1]
		result := model{class: s.class, noise: 0.02, cost: func(r *recipe.Recipe, n int) float64 {
			return s.fasterIf(r, runsAt(r, p, n) && r.Get(p) == best)
		}}.tune(t, start)
		if got := recipeAt(t, result, s.class, 1<<30).Get(p); got != best {
			t.Errorf("got %d, want %d:\n%s", got, best, result)
		}
	})
}

// testCrossover has the method of p pay from each size of its trial in turn.
func testCrossover(t *testing.T, s *search, p *recipe.Param, start Option) {
	for _, paysFrom := range p.Trial.Sizes {
		used := func(r *recipe.Recipe, n int) bool { return runsAt(r, p, n) && n >= r.Get(p) }
		result := model{class: s.class, noise: 0.02, cost: func(r *recipe.Recipe, n int) float64 {
			// A rival implementation is slow, or it would win by dodging the losses.
			choices := r.Choices()
			rival := p.Trial.With != "" && !slices.Contains(choices[:], p.Trial.With)
			return s.fasterIf(r, !rival && (!slices.Contains(p.Trial.Sizes, n) || used(r, n) == (n >= paysFrom)))
		}}.tune(t, start)
		for _, n := range p.Trial.Sizes {
			if used(recipeAt(t, result, s.class, n), n) != (n >= paysFrom) {
				t.Errorf("it pays from %d keys, but %d get the other side:\n%s", paysFrom, n, result)
			}
		}
	}
}

func TestParametersOfAnUnusedImplementationAreNotTried(t *testing.T) {
	s := searchOf(t, keys64)
	chosen := s.recipeOf(candidate{}).Choices()
	for _, step := range s.paramSteps() {
		p := recipe.Params[slices.IndexFunc(recipe.Params, func(p *recipe.Param) bool { return p.Name == step.name })]
		if p.Trial.With != "" && !slices.Contains(chosen[:], p.Trial.With) {
			t.Errorf("%s is tried, though %s does not run", p.Name, p.Trial.With)
		}
	}
}

func TestKernelsAreChosenBySize(t *testing.T) {
	s := searchOf(t, keys64)
	quickPays := func(n int) bool { return 100_000 < n && n < 300_000 }
	slowest := startingFrom(map[recipe.Class]candidate{keys64: {bands: bands{{0, recipe.Kernels[0]}}}})
	result := model{class: keys64, noise: 0.02, cost: func(r *recipe.Recipe, n int) float64 {
		return s.fasterIf(r, r.Kernel.Radix != quickPays(n))
	}}.tune(t, slowest)
	for _, n := range []int{50, 3_000, 50_000, 200_000, 800_000, 1 << 30} {
		if got, want := recipeAt(t, result, keys64, n).Kernel, recipe.KernelFor(s.target, !quickPays(n)); got != want {
			t.Errorf("%d keys get %s, want %s:\n%s", n, got.Name, want.Name, result)
		}
	}
}

func TestNoiseChangesNothingAndIsReported(t *testing.T) {
	for _, noise := range []float64{0.02, 0.3} {
		result := model{class: keys64, noise: noise, cost: func(*recipe.Recipe, int) float64 { return 1 }}.tune(t)
		if len(result.Profile.Rules) > 0 || strings.Contains(result.String(), "too noisy") != (noise > 0.1) {
			t.Errorf("noise of %v:\n%s", noise, result)
		}
	}
}

func TestOnlyWhatTheLastMeasurementShowsIsKept(t *testing.T) {
	s := searchOf(t, keys64)
	gaining := func(gain float64) func(*recipe.Recipe, int) float64 {
		return func(r *recipe.Recipe, _ int) float64 {
			if r.Kernel == recipe.KernelFor(s.target, false) {
				return 1 / (1 + gain)
			}
			return 1
		}
	}
	// A test at two standard errors lets a small gain through now and then.
	const runs, lucky = 20, 4
	for _, c := range []struct {
		lastGain    float64
		least, most int
	}{{0.5, runs, runs}, {0.016, 0, lucky}, {0, 0, lucky}, {-0.2, 0, 0}} {
		kept := 0
		for seed := range uint64(runs) {
			result := model{class: keys64, noise: 0.2, seed: seed, cost: gaining(1), lastCost: gaining(c.lastGain)}.tune(t)
			hasRules := len(result.Profile.Rules) > 0
			if strings.Contains(result.String(), "defaults are kept") == hasRules {
				t.Errorf("the report belies the profile:\n%s", result)
			}
			if hasRules {
				kept++
			}
		}
		if kept < c.least || kept > c.most {
			t.Errorf("a last gain of %v was kept in %d of %d runs, want %d to %d", c.lastGain, kept, runs, c.least, c.most)
		}
	}
}

func TestALuckyChangeDoesNotRideOnARealOne(t *testing.T) {
	s := searchOf(t, keys64)
	sound, lucky := recipe.DistributeBits, recipe.BlockGroups
	soundValue, luckyValue := s.otherValues(sound)[0], s.otherValues(lucky)[0]
	luckHolds := true
	luckEnds := Progress(func(title string, _ float64) { luckHolds = luckHolds && !strings.Contains(title, "kernels") })
	result := model{class: keys64, noise: 0.02, cost: func(r *recipe.Recipe, _ int) float64 {
		return s.fasterIf(r, r.Get(sound) == soundValue) * s.fasterIf(r, luckHolds && r.Get(lucky) == luckyValue)
	}}.tune(t, luckEnds)
	got := recipeAt(t, result, keys64, 1<<30)
	if got.Get(sound) != soundValue || got.Get(lucky) == luckyValue || !strings.Contains(result.String(), "of its own: "+lucky.Name) {
		t.Errorf("want %s kept and %s dropped:\n%s", sound.Name, lucky.Name, result)
	}
}

func TestAWrongCandidateEndsTheRun(t *testing.T) {
	m := model{class: keys64, cost: func(r *recipe.Recipe, n int) float64 {
		if n > 100_000 && !r.Kernel.Radix {
			return math.NaN()
		}
		return 1
	}}
	if _, err := Run(t.Context(), m.option); !errors.Is(err, race.ErrWrong) {
		t.Errorf("got %v", err)
	}
}

func TestStagesComeFirstInEveryClass(t *testing.T) {
	var titles []string
	m := model{class: keys64, cost: func(*recipe.Recipe, int) float64 { return 1 }}
	m.tune(t, func(t *tuner) { t.classes = allClasses() }, Progress(func(title string, _ float64) { titles = append(titles, title) }))

	isStage := func(title string) bool {
		return slices.ContainsFunc(recipe.Stages, func(s *recipe.Stage) bool { return strings.HasSuffix(title, ": "+s.Name) })
	}
	firstOther := slices.IndexFunc(titles, func(title string) bool { return !isStage(title) })
	if firstOther < 1 || slices.ContainsFunc(titles[firstOther:], isStage) {
		t.Errorf("the steps were %q", titles)
	}
	for _, class := range recipe.Classes {
		if !slices.Contains(titles, class.String()+": kernels") {
			t.Errorf("%s were not tuned in %q", class, titles)
		}
	}
}

func TestStepsThatFindNoTimeAreReported(t *testing.T) {
	m := model{class: keys64, cost: func(*recipe.Recipe, int) float64 { return math.NaN() }}
	result := m.tune(t, func(t *tuner) { t.budget = 0 })
	if text := result.String(); !strings.Contains(text, "no time to try") || !strings.Contains(text, "kernels") {
		t.Errorf("got:\n%s", text)
	}
}
