package sortkernels

import (
	"bytes"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
)

func planIn(env map[string]string, opts ...Option) *plan {
	return newPlan(readSettings(func(name string) string { return env[name] }), opts)
}

func TestEveryKernelIsTestedOrSkipped(t *testing.T) {
	for _, k := range tuning.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			if !slices.Contains(Kernels(), k.Name) {
				t.Skipf("needs %s, and only %s is available", k.ISA, environment().isa)
			}
			if got := Explain[int](1000, true, WithKernel(k.Name)); got.Kernel != k.Name {
				t.Errorf("forcing it gives %+v", got)
			}
		})
	}
}

func TestChoiceFollowsISAAndSize(t *testing.T) {
	for isa := range cpu.AVX512 + 1 {
		p := planIn(map[string]string{"LANESORT_ISA": isa.String()})
		want := min(isa, leaf.Best())
		short, long := p.rule(8, false, 50).Kernel, p.rule(8, false, 1e6).Kernel
		if len(p.problems) > 0 || short.ISA != want || long.ISA != want || short.Radix || !long.Radix {
			t.Errorf("capped at %s: %+v and %+v, problems %v", isa, short, long, p.problems)
		}
	}
}

func TestOptionOverridesEnvironment(t *testing.T) {
	env := map[string]string{"LANESORT_KERNEL": "radix"}
	if got := planIn(env).rule(4, true, 10); got.Kernel.Name != "radix" || !strings.Contains(got.reason, "LANESORT_KERNEL") {
		t.Errorf("got %s, %s", got.Kernel.Name, got.reason)
	}
	if got := planIn(env, WithKernel("pdq")).rule(4, true, 1e6); got.Kernel.Name != "pdq" {
		t.Errorf("got %s, %s", got.Kernel.Name, got.reason)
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
		p := planIn(env)
		warn(p.problems)
		warn(p.problems)
		if err := errors.Join(p.problems...); err == nil || strings.Count(log.String(), want) != 1 {
			t.Errorf("%v: error %v, log %q; want %q once", env, err, log.String(), want)
		}
		checkSorts(t, want, []int8{3, -1, 2}, []variant{{"fallback", p}})
	}
	if err := Check(WithKernel("bogo")); err == nil || !strings.Contains(err.Error(), `"bogo"`) {
		t.Errorf("Check gives %v", err)
	}
}
