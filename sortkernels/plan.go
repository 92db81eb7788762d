package sortkernels

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A plan is a set of options, resolved to rules. It never changes.
type plan struct {
	options
	classes  [len(tuning.Classes)][]rule // each by increasing MinKeys, from 0
	short    [2]shortcut                 // for 32- and 64-bit keys alone
	problems []error
}

// A shortcut leads straight to the networks of a class's first rule. Following
// the rule itself would add a quarter to the time of a hundred keys.
type shortcut struct {
	maxKeys int
	leaves  any // a *leaf.Set
}

func (p *plan) findShortcuts() {
	p.short = [...]shortcut{newShortcut[uint32](p), newShortcut[uint64](p)}
}

func newShortcut[W order.Word](p *plan) shortcut {
	first := p.rule(raw.Size[W](), false, 0)
	leaves := kitOf[W](first.kits).leaves
	n := first.networkKeys(leaves.MaxSmall())
	for p.rule(raw.Size[W](), false, n) != first {
		n--
	}
	return shortcut{n, leaves}
}

type rule struct {
	tuning.Rule
	reason string
	kits   *kits
}

func (p *plan) rule(keyBytes int, payload bool, n int) *rule {
	class := 2 * bits.TrailingZeros(uint(keyBytes))
	if payload {
		class++
	}
	rules := p.classes[class]
	i := 1
	for i < len(rules) && n >= rules[i].MinKeys {
		i++
	}
	return &rules[i-1]
}

func (r *rule) networkKeys(largest int) int { return min(r.Params.NetworkKeys, largest) }

func newPlan(s *settings, opts []Option) *plan {
	p := &plan{options: defaultOptions, problems: slices.Clone(s.problems)}
	for _, opt := range opts {
		opt(&p.options)
	}
	forced, forcedBy := p.forcedKernel(s)
	profile, source := p.findProfile(s)

	for i, class := range tuning.Classes {
		rules, reason := profileRules(profile, class, s.host), "from "+source
		if rules == nil {
			rules, reason = tuning.DefaultRules(s.isa, class, s.host), "the default for "+s.isa.String()
		}
		for _, r := range force(rules, forced, class, s.host) {
			if forced != nil {
				reason = "forced by " + forcedBy
			}
			p.classes[i] = append(p.classes[i], rule{Rule: r, reason: reason, kits: &kitsByISA()[r.Kernel.ISA]})
		}
	}
	p.findShortcuts()
	return p
}

func (p *plan) forcedKernel(s *settings) (kernel *tuning.Kernel, by string) {
	if p.kernel != "" {
		kernel, err := tuning.KernelNamed(p.kernel, s.isa)
		if err == nil {
			return &kernel, "WithKernel"
		}
		p.problems = append(p.problems, fmt.Errorf("WithKernel: %w", err))
	}
	return s.kernel, "LANESORT_KERNEL"
}

func (p *plan) findProfile(s *settings) (profile *profiles.Profile, source string) {
	if p.profile != nil {
		profile, err := s.parseProfile(*p.profile)
		if err == nil {
			return profile, "the profile given to WithProfile"
		}
		p.problems = append(p.problems, fmt.Errorf("WithProfile: %w", err))
	}
	if profile := processProfile.Load(); profile != nil {
		return profile, "the profile given to UseProfile"
	}
	found := s.lookUp()
	p.problems = append(p.problems, found.Refused...)
	return found.Profile, found.Source
}

// profileRules returns a valid profile's rules for a class, if it has any.
func profileRules(profile *profiles.Profile, class tuning.Class, host cpu.Identity) (rules []tuning.Rule) {
	if profile == nil {
		return nil
	}
	for _, r := range profile.Rules {
		if r.KeyBits == class.KeyBits && r.Payload == class.Payload {
			kernel, _ := tuning.KernelNamed(r.Kernel, cpu.AVX512)
			params := tuning.DefaultParams(kernel.ISA, class, host, r.MinKeys).With(r.Params)
			rules = append(rules, tuning.Rule{MinKeys: r.MinKeys, Kernel: kernel, Params: params})
		}
	}
	return rules
}

// force gives every rule the kernel, if there is one. Parameters suit only the
// instruction set that they were chosen for, so for another the defaults apply.
func force(rules []tuning.Rule, kernel *tuning.Kernel, class tuning.Class, host cpu.Identity) []tuning.Rule {
	if kernel == nil {
		return rules
	}
	if slices.ContainsFunc(rules, func(r tuning.Rule) bool { return r.Kernel.ISA != kernel.ISA }) {
		rules = tuning.DefaultRules(kernel.ISA, class, host)
	}
	for i := range rules {
		rules[i].Kernel = *kernel
	}
	return rules
}
