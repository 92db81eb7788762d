package tune

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// hasty times only short arrays, in the least rounds.
func hasty(t *tuner) { t.effort = effort{longest: 1 << 6} }

func TestRunMakesAUsableProfile(t *testing.T) {
	result, err := Run(t.Context(), hasty)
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
	if err := sortkernels.Check(sortkernels.WithProfile(searchOf(t, keys64).encode(result.Profile.Rules))); err != nil {
		t.Error(err)
	}
	for _, class := range recipe.Classes {
		if !strings.Contains(result.String(), class.String()) {
			t.Errorf("%s are not in the report:\n%s", class, result)
		}
	}
}

func TestOwnKeys(t *testing.T) {
	keys := workload.Make[float32](workload.RandomBits, 5000, 1)
	before := workload.Fingerprint(keys[:100])
	old := searchOf(t, keys64).profile([]profiles.Rule{{KeyBits: 64, Kernel: "pdq"}})
	old.Tuned = &profiles.Tuning{Gains: []profiles.Gain{{KeyBits: 64, Percent: 7}}}
	result, err := Run(t.Context(), hasty, Keys(keys), Replacing(old))
	if err != nil {
		t.Fatal(err)
	}
	var tuned []recipe.Class
	for _, o := range result.outcomes {
		tuned = append(tuned, o.class)
	}
	if !slices.Equal(tuned, []recipe.Class{{KeyBits: 32}, pairs32}) || workload.Fingerprint(keys[:100]) != before {
		t.Errorf("the keys changed, or not just their width was tuned:\n%s", result)
	}
	if p := result.Profile; !candidate(old.Rules).equals(searchOf(t, keys64).candidateIn(p)) || !slices.Contains(p.Tuned.Gains, old.Tuned.Gains[0]) {
		t.Errorf("the other width lost its rule or its gain: %+v, %+v", p.Rules, p.Tuned)
	}
	if _, err := Run(t.Context(), Keys(keys[:10])); err == nil || !strings.Contains(err.Error(), "too few") {
		t.Errorf("ten keys give %v", err)
	}
}

func TestAProfileForAnotherCPUCannotBeReplaced(t *testing.T) {
	foreign := &profiles.Profile{Version: 1, CPU: profiles.CPU{Arch: "other"}, ISA: "scalar"}
	if _, err := Run(t.Context(), Replacing(foreign)); err == nil || !strings.Contains(err.Error(), "it is for") {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Run(ctx, Progress(func(string, float64) { cancel() })); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEveryContestantIsChecked(t *testing.T) {
	for _, class := range recipe.Classes {
		s := searchOf(t, class)
		heat := s.heat(s.typical, band{100, 200, 1}, [][]byte{s.encode(nil)})
		c := heat.Contestants[0]
		if err := heat.Deal(); err != nil {
			t.Fatal(err)
		}
		if c.Check() == nil {
			t.Errorf("%s pass before they are sorted", class)
		}
		if _, err := c.Run(); err != nil || c.Check() != nil {
			t.Errorf("%s: %v, %v", class, err, c.Check())
		}
	}
}
