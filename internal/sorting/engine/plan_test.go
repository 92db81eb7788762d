package engine

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

func planIn(t testing.TB, env map[string]string, o Options) *Plan {
	for _, name := range []string{"LANESORT_ISA", "LANESORT_KERNEL", "LANESORT_PROFILE"} {
		t.Setenv(name, env[name])
	}
	return ReadEnvironment(os.Getenv).NewPlan(o)
}

func TestChoiceFollowsTargetAndSize(t *testing.T) {
	class := recipe.Class{KeyBits: 64}
	for _, limit := range target.All {
		if !limit.IsNative() {
			continue
		}
		p := planIn(t, map[string]string{"LANESORT_ISA": limit.Name}, Options{})
		want := stage.BestTarget(asm.Stages()).Within(limit)
		short, long := p.Rule(class, 50).Kernel, p.Rule(class, 1e6).Kernel
		if len(p.Problems) > 0 || short.Target != want || long.Target != want || !long.Radix {
			t.Errorf("capped at %s: %+v and %+v, problems %v", limit, short, long, p.Problems)
		}
	}
}

func TestCapOfAnotherArchitectureIsPassedOver(t *testing.T) {
	for _, limit := range target.All {
		if limit.IsNative() {
			continue
		}
		p := planIn(t, map[string]string{"LANESORT_ISA": limit.Name}, Options{})
		if got := p.Rule(recipe.Class{KeyBits: 64}, 1e6).Kernel; got.Target != stage.BestTarget(asm.Stages()) {
			t.Errorf("capped at %s: %+v", limit, got)
		}
		if len(p.Problems) != 1 || !strings.Contains(p.Problems[0].Error(), limit.Name+" is an instruction set of "+limit.Arch) {
			t.Errorf("capped at %s: problems %v", limit, p.Problems)
		}
	}
}

func TestOptionOverridesEnvironment(t *testing.T) {
	env, class := map[string]string{"LANESORT_KERNEL": "radix"}, recipe.Class{KeyBits: 32, Payload: true}
	if got := planIn(t, env, Options{}).Rule(class, 10); got.Kernel.Name != "radix" || !strings.Contains(got.Reason, "LANESORT_KERNEL") {
		t.Errorf("got %s, %s", got.Kernel.Name, got.Reason)
	}
	if got := planIn(t, env, Options{Kernel: "pdq"}).Rule(class, 1e6); got.Kernel.Name != "pdq" {
		t.Errorf("got %s, %s", got.Kernel.Name, got.Reason)
	}
}

func TestUnusableSettingsWarnOnceAndStillSort(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	warned.Clear()

	for want, env := range map[string]map[string]string{
		"LANESORT_ISA: unknown instruction set": {"LANESORT_ISA": "sse9"},
		"LANESORT_KERNEL: unknown kernel":       {"LANESORT_KERNEL": "bogo"},
		"needs avx2, but only scalar":           {"LANESORT_ISA": "scalar", "LANESORT_KERNEL": "quick-avx2"},
	} {
		p := planIn(t, env, Options{})
		warn(p.Problems)
		warn(p.Problems)
		if err := errors.Join(p.Problems...); err == nil || strings.Count(log.String(), want) != 1 {
			t.Errorf("%v: error %v, log %q; want %q once", env, err, log.String(), want)
		}
		keys := []int8{3, -1, 2}
		if Sort(p, keys); !slices.Equal(keys, []int8{-1, 2, 3}) {
			t.Errorf("%v: the sort gives %v", env, keys)
		}
	}
}

// BenchmarkFirstUse times all that the first sort of a process does besides sorting.
// Only -benchtime 1x shows it cold.
func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		if p := ReadEnvironment(os.Getenv).NewPlan(Options{}); len(p.Problems) > 0 {
			b.Fatal(p.Problems)
		}
	}
}
