package tune

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A setting is how one class differs from its defaults. The zero setting does not.
type setting struct {
	params  profiles.Params // for the kernels of the widest instruction set
	kernels []band          // by ascending size, from 0
}

// A band gives a kernel the sizes from its own up to the next band's.
type band struct {
	from   int
	kernel tuning.Kernel
}

func (s setting) with(name string, value int) setting {
	s.params = maps.Collect(maps.All(s.params))
	s.params[name] = value
	return s
}

func (s setting) withKernels(bands ...band) setting {
	s.kernels = bands
	return s
}

// bands returns a setting's kernels. Unless they have been chosen, the radix
// kernel serves the sizes at which its parameters let it differ from the other.
func (s *search) bands(of setting) []band {
	if of.kernels != nil {
		return of.kernels
	}
	radixFrom := s.value(of, "spread_min_keys")
	return []band{{0, tuning.KernelFor(s.isa, false)}, {radixFrom, tuning.KernelFor(s.isa, true)}}
}

func kernelAt(bands []band, n int) tuning.Kernel {
	i := len(bands) - 1
	for bands[i].from > n {
		i--
	}
	return bands[i].kernel
}

// value returns a parameter as it stands for the longest inputs.
func (s *search) value(of setting, name string) int {
	return tuning.DefaultParams(s.isa, s.class, s.host, 1<<30).With(of.params).Get(name)
}

// rules spells a setting out. The defaults of the parameters that it leaves out
// change with the size, so there is a rule wherever they do.
func (s *search) rules(of setting) []profiles.Rule {
	bands := s.bands(of)
	var sizes []int
	for _, b := range bands {
		sizes = append(sizes, b.from)
	}
	for isa := cpu.Scalar; isa <= s.isa; isa++ {
		for _, r := range tuning.DefaultRules(isa, s.class, s.host) {
			sizes = append(sizes, r.MinKeys)
		}
	}
	slices.Sort(sizes)

	var rules []profiles.Rule
	var previous tuning.Rule
	for _, n := range sizes {
		kernel := kernelAt(bands, n)
		rule := profiles.Rule{KeyBits: s.class.KeyBits, Payload: s.class.Payload, MinKeys: n, Kernel: kernel.Name}
		if kernel.ISA == s.isa {
			rule.Params = of.params
		}
		effect := tuning.Rule{Kernel: kernel, Params: tuning.DefaultParams(kernel.ISA, s.class, s.host, n).With(rule.Params)}
		if effect != previous {
			rules, previous = append(rules, rule), effect
		}
	}
	return rules
}

// withProfile passes p through its file format, so that what is timed is what
// will be loaded.
func withProfile(p *profiles.Profile) sortkernels.Option {
	data, _ := json.Marshal(p) // a Profile holds nothing that can fail
	return sortkernels.WithProfile(data)
}
