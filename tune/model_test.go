package tune

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A model is an input that stands in for a machine: it gives the time that a recipe takes.
type model struct {
	class recipe.Class
	cost  func(r *recipe.Recipe, n int) float64 // NaN for a wrong result
	noise float64
	seed  uint64

	random *rand.Rand
	n      int // as last dealt
}

func (m *model) deal(n int) error {
	m.n = n
	return nil
}

func (m *model) contestant(profile []byte, _ bool, _ int) race.Contestant {
	plan := engine.Here().NewPlan(engine.Options{Profile: &profile})
	cost := func() float64 { return m.cost(new(plan.Rule(m.class, m.n).Recipe()), m.n) }
	return race.Contestant{
		Run: func() (time.Duration, error) {
			return scale(time.Millisecond, cost()*math.Exp(m.noise*m.random.NormFloat64())), nil
		},
		Check: func() error {
			if math.IsNaN(cost()) {
				return race.ErrWrong
			}
			return nil
		},
	}
}

// option has a run tune the model's class alone, with no profile in use. It has no time, so every
// race runs its least rounds, and no result depends on the clock.
func (m model) option(t *tuner) {
	m.random, t.random = rand.New(rand.NewPCG(1, m.seed)), rand.New(rand.NewPCG(2, m.seed))
	t.budget, t.classes, t.inUse = 0, []recipe.Class{m.class}, nil
	t.inputsOf = func(int) inputs { return inputs{typical: []input{&m}} }
}

func (m model) tune(t *testing.T, opts ...Option) *Result {
	t.Helper()
	result, err := Run(t.Context(), append([]Option{m.option}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// searchOf returns a search that has not begun.
func searchOf(tb testing.TB, class recipe.Class) *search {
	tb.Helper()
	t, err := newTuner([]Option{func(t *tuner) { t.classes, t.inUse = []recipe.Class{class}, nil }})
	if err != nil {
		tb.Fatal(err)
	}
	return t.searches[0]
}

func inUse(p *profiles.Profile) Option { return func(t *tuner) { t.inUse = p } }

// recipeAt returns what the engine makes of a result, for n keys of a class.
func recipeAt(t *testing.T, result *Result, class recipe.Class, n int) *recipe.Recipe {
	t.Helper()
	plan := engine.Here().NewPlan(engine.Options{Profile: new(searchOf(t, class).encode(result.Profile.Rules))})
	if len(plan.Problems) > 0 {
		t.Fatal(plan.Problems)
	}
	return new(plan.Rule(class, n).Recipe())
}
