package tune

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// hasty makes the fewest rounds, on short inputs.
func hasty(t *tuner) { t.budget, t.longest = time.Second, 1<<15 }

func TestRunMakesAUsableProfile(t *testing.T) {
	phases := map[string]bool{}
	result, err := Run(t.Context(), hasty, Progress(func(phase string, _ float64) { phases[phase] = true }))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "profile.json")
	var wg sync.WaitGroup
	for range 8 { // as tuners on several nodes would
		wg.Go(func() {
			if err := result.Save(path); err != nil {
				t.Error(err)
			}
			if saved, err := profiles.Load(path); err != nil || !reflect.DeepEqual(saved, result.Profile) {
				t.Errorf("saved %+v, %v; want %+v", saved, err, result.Profile)
			}
		})
	}
	wg.Wait()
	if err := sortkernels.Check(withProfile(result.Profile)); err != nil {
		t.Error(err)
	}
	for _, class := range tuning.Classes {
		if !phases[class.String()+": kernels"] || !strings.Contains(result.String(), class.String()) {
			t.Errorf("%s were not tuned:\n%s", class, result)
		}
	}
}

func TestOwnKeys(t *testing.T) {
	keys := workload.Make[float32](workload.RandomBits, 5000, 1)
	before := workload.Fingerprint(keys[:100])
	result, err := Run(t.Context(), hasty, Keys(keys))
	if err != nil {
		t.Fatal(err)
	}
	rules := result.Profile.Rules
	if len(rules) == 0 || slices.ContainsFunc(rules, func(r profiles.Rule) bool { return r.KeyBits != 32 }) || workload.Fingerprint(keys[:100]) != before {
		t.Errorf("the keys changed, or the rules are not just for their width: %+v", rules)
	}
	if _, err := Run(t.Context(), Keys(keys[:10])); err == nil || !strings.Contains(err.Error(), "too few") {
		t.Errorf("ten keys give %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Run(ctx, Progress(func(string, float64) { cancel() })); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCheckCatchesWrongSorts(t *testing.T) {
	k := &keysOf[int]{source: func(int) []int { return []int{3, 1, 3, 2} }}
	k.deal(4, rand.New(rand.NewPCG(1, 1)))
	for name, test := range map[string]struct {
		keys, positions []int
		right           bool
	}{
		"right":          {[]int{1, 2, 3, 3}, nil, true},
		"unsorted":       {[]int{2, 1, 3, 3}, nil, false},
		"a key lost":     {[]int{1, 2, 2, 3}, nil, false},
		"right, carried": {[]int{1, 2, 3, 3}, []int{1, 3, 0, 2}, true},
		"unstable":       {[]int{1, 2, 3, 3}, []int{1, 3, 2, 0}, false},
		"repeated":       {[]int{1, 2, 3, 3}, []int{1, 3, 0, 0}, false},
		"left behind":    {[]int{1, 2, 3, 3}, []int{0, 1, 2, 3}, false},
	} {
		_, right := k.timed(test.positions != nil, func(from, _ int) {
			copy(k.work[from:], test.keys)
			for i, position := range test.positions {
				k.positions[from+i] = from + position
			}
		})(true)
		if right != test.right {
			t.Errorf("%s: judged right: %v", name, right)
		}
	}
}

// A model stands in for a machine: it gives the time that a rule takes.
type model struct {
	search *search
	cost   func(r profiles.Rule, n int) float64 // NaN for a wrong result
	noise  float64
	n      int
}

func (m *model) keyBits() int             { return 64 }
func (m *model) len() int                 { return math.MaxInt }
func (m *model) deal(n int, _ *rand.Rand) { m.n = n }

func (m *model) entrant(_ bool, p *profiles.Profile, _ int) entrant {
	return func(check bool) (float64, bool) {
		rule := p.Rules[0]
		for _, r := range p.Rules {
			if r.MinKeys <= m.n {
				rule = r
			}
		}
		cost := m.cost(rule, m.n)
		return cost * math.Exp(m.noise*m.search.random.NormFloat64()), !check || !math.IsNaN(cost)
	}
}

func (m *model) tune(t *testing.T) (*search, outcome, error) {
	tuner, err := newTuner(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	tuner.random = rand.New(rand.NewPCG(1, 1))
	m.search = &search{tuner: tuner, class: tuning.Class{KeyBits: 64}, keys: []keySet{m}, deadline: time.Now().Add(time.Hour)}
	o, err := m.search.run()
	return m.search, o, err
}

func TestSearchFindsAModelsBest(t *testing.T) {
	s, o, err := (&model{noise: 0.05, cost: func(r profiles.Rule, n int) float64 {
		cost := 1.0
		if r.Params["distribute_bits"] == 10 {
			cost *= 0.8
		}
		if from, ok := r.Params["distribute_min_keys"]; ok && (n >= from) == (n > 200_000) && n > 20_000 {
			cost *= 0.8
		}
		if kernel, _ := tuning.KernelNamed(r.Kernel, cpu.AVX512); !kernel.Radix && n > 100_000 && n < 200_000 {
			cost *= 0.5
		}
		return cost
	}}).tune(t)
	if err != nil {
		t.Fatal(err)
	}
	bands, crossover := s.bands(s.best), s.value(s.best, "distribute_min_keys")
	if s.value(s.best, "distribute_bits") != 10 || crossover <= 120_000 || crossover > 480_000 ||
		kernelAt(bands, 163_840).Radix || !kernelAt(bands, 655_360).Radix || len(s.best.params) != 2 || !o.wins() {
		t.Errorf("found %+v, with %+v", s.best, o.verdict)
	}
}

func TestNoiseChangesNothingAndIsReported(t *testing.T) {
	for _, noise := range []float64{0.02, 0.3} {
		s, o, err := (&model{noise: noise, cost: func(profiles.Rule, int) float64 { return 1 }}).tune(t)
		result := &Result{outcomes: []outcome{o}, spread: median(s.spreads)}
		if err != nil || len(o.changes) > 0 || strings.Contains(result.String(), "too noisy") != (noise > 0.1) {
			t.Errorf("noise of %v: %v\n%s", noise, err, result)
		}
	}
}

func TestAFastWrongCandidateEndsTheSearch(t *testing.T) {
	_, _, err := (&model{cost: func(r profiles.Rule, _ int) float64 {
		if r.Params["distribute_bits"] == 6 {
			return math.NaN()
		}
		return 1
	}}).tune(t)
	if err == nil || !strings.Contains(err.Error(), "wrongly") {
		t.Errorf("got %v", err)
	}
}
