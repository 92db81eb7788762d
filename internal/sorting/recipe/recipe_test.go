package recipe

import (
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/target"
)

func TestDefaultsAreWithinTheirLimits(t *testing.T) {
	cpus := []target.CPU{{}, {Vendor: "Intel", L1DBytes: 48 << 10, L2Bytes: 64 << 20}, {Vendor: "AMD", L2Bytes: 1}}
	for _, kernel := range Kernels {
		for _, class := range Classes {
			for _, cpu := range cpus {
				r := Default(kernel, class, cpu)
				for _, p := range Params {
					if err := p.Check(r.Get(p)); err != nil {
						t.Errorf("%s for %s on %+v: %v", kernel.Name, class, cpu, err)
					}
				}
				for _, s := range Stages {
					if !s.Offers(r.Choice(s), kernel.Target, class) {
						t.Errorf("%s for %s on %+v has no %s", kernel.Name, class, cpu, r.Choice(s))
					}
				}
			}
		}
	}
}

func TestPreferencesNameImplementations(t *testing.T) {
	for _, isa := range target.All {
		for _, p := range isa.Prefers {
			if !slices.ContainsFunc(Stages, func(s *Stage) bool { return s.Check(p.Implementation) == nil }) {
				t.Errorf("%s prefers %q, which no stage has", isa, p.Implementation)
			}
		}
	}
}

// Profiles of earlier releases may name these.
func TestAnImplementationThatATargetHasLostIsPassedOver(t *testing.T) {
	class := Class{KeyBits: 64}
	for isa, lost := range map[*target.Target]string{target.AVX2: FinishBuckets, target.Scalar: FinishColumns} {
		defaults := Default(KernelFor(isa, true), class, target.CPU{})
		if got := defaults.With(class, map[string]string{Finish.Name: lost}, nil); Finish.Check(lost) != nil || got != defaults || got.Choice(Finish) == lost {
			t.Errorf("%s with %s has %s", isa, lost, got.Choice(Finish))
		}
	}
}
