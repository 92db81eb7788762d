package tune

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A model is an input that stands in for a machine: it gives the time that a recipe takes.
type model struct {
	class recipe.Class
	cost  func(r *recipe.Recipe, n int) float64 // NaN for a wrong result
	noise float64
	seed  uint64 // of the noise
	// lastCost, if not nil, replaces cost on the new keys of the last measurement.
	lastCost func(r *recipe.Recipe, n int) float64

	random *rand.Rand
}

func (m model) heat(shape shape, _ bool, encoded [][]byte) race.Heat {
	var heat race.Heat
	for _, profile := range encoded {
		r := engine.Here().NewPlan(engine.Options{Profile: &profile}).Rule(m.class, shape.n).Recipe()
		cost := m.cost(&r, shape.n)
		heat.Contestants = append(heat.Contestants, race.Contestant{
			Run: func() (time.Duration, error) {
				return scale(time.Millisecond, cost*math.Exp(m.noise*m.random.NormFloat64())), nil
			},
			Check: func() error {
				if math.IsNaN(cost) {
					return race.ErrWrong
				}
				return nil
			},
		})
	}
	return heat
}

// option has a run tune the model's class alone, with time for every round.
func (m model) option(t *tuner) {
	m.random = rand.New(rand.NewPCG(1, 1+m.seed))
	t.budget, t.classes = 100*time.Hour, []recipe.Class{m.class}
	t.newInputs = func(int) []input {
		inputs := []input{m}
		if m.lastCost != nil {
			m.cost = m.lastCost
		}
		return inputs
	}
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
	t, err := newTuner(nil)
	if err != nil {
		tb.Fatal(err)
	}
	return &search{tuner: t, class: class}
}

// recipeAt returns what the engine makes of a result, for n keys of a class.
func recipeAt(t *testing.T, result *Result, class recipe.Class, n int) *recipe.Recipe {
	t.Helper()
	plan := engine.Here().NewPlan(engine.Options{Profile: new(searchOf(t, class).encode(result.Profile.Rules))})
	if len(plan.Problems) > 0 {
		t.Fatal(plan.Problems)
	}
	return new(plan.Rule(class, n).Recipe())
}
