package tune

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

var keys64, pairs32 = recipe.Class{KeyBits: 64}, recipe.Class{KeyBits: 32, Payload: true}

// favouring returns a quiet machine on which each wish that a recipe meets saves a fifth of the
// time. Kernels of other targets are slow, whatever they meet.
func (s *search) favouring(wishes ...func(r *recipe.Recipe, n int) bool) model {
	return model{class: s.class, noise: 0.002, cost: func(r *recipe.Recipe, n int) float64 {
		if r.Kernel.Target != s.target {
			return 2
		}
		cost := 1.0
		for _, wish := range wishes {
			if wish(r, n) {
				cost *= 0.8
			}
		}
		return cost
	}}
}

func has(p *recipe.Param, value int) func(*recipe.Recipe, int) bool {
	return func(r *recipe.Recipe, _ int) bool { return r.Get(p) == value }
}

func chooses(stage *recipe.Stage, name string) func(*recipe.Recipe, int) bool {
	return func(r *recipe.Recipe, _ int) bool { return r.Choice(stage) == name }
}

// otherValue returns the last value that is tried for p, but for its default unless that is the only one.
func (s *search) otherValue(p *recipe.Param) int {
	values := s.valuesOf(p)
	if last := values[len(values)-1]; last != s.defaultRecipe().Get(p) {
		return last
	}
	return values[0]
}

func TestEveryImplementationCanBeChosen(t *testing.T) {
	for _, class := range []recipe.Class{keys64, pairs32} {
		s := searchOf(t, class)
		for _, stage := range recipe.Stages {
			for _, want := range s.alternatives(nil, stage) {
				if !s.applies(stage.Trial) || len(want[0].Stages) > 1 {
					continue
				}
				result := s.favouring(chooses(stage, want[0].Stages[stage.Name])).tune(t, Quick(), noTime)
				if !want.equals(result.Profile.Rules) {
					t.Errorf("want %+v, with no default spelled out, but got %+v", want, result.Profile.Rules)
				}
			}
		}
	}
}

func TestAStageWithinAnImplementationCannotHideIt(t *testing.T) {
	s := searchOf(t, keys64)
	s.target = target.AVX512 // which has both choices; nothing is run
	challengers := s.alternatives(s.withStage(nil, recipe.Finish, recipe.FinishBuckets), recipe.Finish)
	for _, scatter := range recipe.ColumnScatter.Offered(s.target, keys64) {
		if want := s.withStage(nil, recipe.ColumnScatter, scatter); !slices.ContainsFunc(challengers, want.equals) {
			t.Errorf("columns are not tried with %s, among %+v", scatter, challengers)
		}
	}
}

func noTime(t *tuner) { t.budget = 0 }

func TestALateQuickTuningMovesEveryParameter(t *testing.T) {
	for _, class := range []recipe.Class{keys64, pairs32} {
		s := searchOf(t, class)
		params := slices.DeleteFunc(slices.Clone(recipe.Params), func(p *recipe.Param) bool { return !s.applies(p.Trial) })
		var wishes []func(*recipe.Recipe, int) bool
		for _, p := range params {
			wishes = append(wishes, has(p, s.otherValue(p)))
		}
		// The parameters of an implementation would pay as well without it.
		wishes = append(wishes, chooses(recipe.Finish, s.defaultRecipe().Choice(recipe.Finish)))
		result := s.favouring(wishes...).tune(t, Quick(), noTime)
		for _, p := range params {
			if got := recipeAt(t, result, class, 1<<30).Get(p); got != s.otherValue(p) {
				t.Errorf("%s is %d, want %d:\n%s", p.Name, got, s.otherValue(p), result)
			}
		}
	}
}

func TestEveryParameterIsTriedWhereItsImplementationRuns(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	tried := map[string]bool{}
	for _, class := range recipe.Classes {
		for _, step := range searchOf(t, class).paramSteps() {
			tried[step.name] = len(step.bands) > 0
		}
	}
	chosen := searchOf(t, keys64).defaultRecipe().Choices()
	for _, p := range recipe.Params {
		if runs := p.Trial.With == "" || slices.Contains(chosen[:], p.Trial.With); tried[p.Name] != runs {
			t.Errorf("%s is tried: %v, want %v", p.Name, tried[p.Name], runs)
		}
	}
}

func TestAStageIsTriedAgainAfterAnotherChange(t *testing.T) {
	s := searchOf(t, keys64)
	first := has(recipe.BlockGroups, s.otherValue(recipe.BlockGroups))
	second := chooses(recipe.Digit, s.alternatives(nil, recipe.Digit)[0][0].Stages[recipe.Digit.Name])
	both := func(r *recipe.Recipe, n int) bool { return first(r, n) && second(r, n) }
	if result := s.favouring(first, both).tune(t); !both(recipeAt(t, result, keys64, 1<<30), 0) {
		t.Errorf("the other digit pays once block_groups has changed, but got:\n%s", result)
	}
}

func TestKernelsAreChosenByLength(t *testing.T) {
	s := searchOf(t, keys64)
	quickPays := func(n int) bool { return n >= s.kernelEdges()[1] }
	slowest := s.profile(s.withKernel(nil, recipe.Kernels[0], 0, unbounded))
	m := s.favouring(func(r *recipe.Recipe, n int) bool { return r.Kernel.Radix != quickPays(n) })
	result := m.tune(t, inUse(slowest))
	for _, n := range []int{50, 3_000, 50_000, 200_000, s.longest - 1} {
		if got, want := recipeAt(t, result, keys64, n).Kernel, recipe.KernelFor(s.target, !quickPays(n)); got != want {
			t.Errorf("%d keys get %s, want %s:\n%s", n, got.Name, want.Name, result)
		}
	}
	if result := m.tune(t); recipeAt(t, result, keys64, s.longest).Kernel != s.ownKernel() {
		t.Errorf("lengths that were never timed lost their default kernel:\n%s", result)
	}
}

func TestAGainOnSomeKeysDoesNotHideALossOnOthers(t *testing.T) {
	var baseline, times race.Times
	for round := range 300 {
		baseline, times = append(baseline, 100), append(times, []time.Duration{97, 97, 130}[round%3])
	}
	if gain := meanGain(baseline, times); !isClear(gain) {
		t.Errorf("the baseline gains %+v", gain)
	}
}

func TestAChangeMayNotCostEvenKeysMoreThanItGains(t *testing.T) {
	s := searchOf(t, keys64)
	wish := has(recipe.BlockGroups, s.otherValue(recipe.BlockGroups))
	for evenCost, kept := range map[float64]bool{1.1: true, 1.4: false} {
		typical := s.favouring(wish)
		even := &model{class: keys64, random: s.random, cost: func(r *recipe.Recipe, n int) float64 {
			if wish(r, n) {
				return evenCost
			}
			return 1
		}}
		result := typical.tune(t, func(t *tuner) {
			in := inputs{t.inputsOf(keys64.KeyBits).typical, []input{even}}
			t.inputsOf = func(int) inputs { return in }
		})
		if wish(recipeAt(t, result, keys64, 1<<30), 0) != kept {
			t.Errorf("even keys take %v times as long, and the result is:\n%s", evenCost, result)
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

func TestANoisyRunKeepsTheGainsOfTheProfileInUse(t *testing.T) {
	s := searchOf(t, keys64)
	const neverTried = 13
	m, good := s.favouring(has(recipe.BlockGroups, neverTried)), s.profile(s.withParam(nil, recipe.BlockGroups, neverTried))
	m.noise = 0.3
	for m.seed = range 5 {
		if result := m.tune(t, inUse(good)); recipeAt(t, result, keys64, 1<<30).Get(recipe.BlockGroups) != neverTried {
			t.Errorf("seed %d:\n%s", m.seed, result)
		}
	}
}

func TestTheBestOfTheOldProfilesAndTheDefaultsIsKept(t *testing.T) {
	s := searchOf(t, keys64)
	withGroups := func(n int) *profiles.Profile { return s.profile(s.withParam(nil, recipe.BlockGroups, n)) }
	for _, best := range []int{13, 14, s.defaultRecipe().Get(recipe.BlockGroups)} {
		result := s.favouring(has(recipe.BlockGroups, best)).tune(t, Replacing(withGroups(13)), inUse(withGroups(14)))
		if !reflect.DeepEqual(result.Profile.Rules, withGroups(best).Rules) {
			t.Errorf("with %d fastest:\n%s", best, result)
		}
	}
}

func TestOnlyWhatTheLastMeasurementShowsIsKeptAndRecorded(t *testing.T) {
	s := searchOf(t, keys64)
	for _, lasts := range []bool{true, false} {
		pays, wish := true, has(recipe.BlockGroups, s.otherValue(recipe.BlockGroups))
		luckEnds := Progress(func(title string, _ float64) { pays = lasts || !strings.Contains(title, "confirming") })
		m := s.favouring(func(r *recipe.Recipe, n int) bool { return pays && wish(r, n) })
		m.noise = 0
		result := m.tune(t, luckEnds)
		var want []profiles.Gain
		if lasts {
			want = []profiles.Gain{{KeyBits: 64, Percent: 25}}
		}
		tuned := result.Profile.Tuned
		if len(result.Profile.Rules) != len(want) || !slices.Equal(tuned.Gains, want) || strings.Contains(result.String(), "dropped") == lasts {
			t.Errorf("the gain lasts: %v, but got %+v after:\n%s", lasts, tuned, result)
		}
		if tuned.At.IsZero() || tuned.By == "" {
			t.Errorf("the record is %+v", tuned)
		}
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
