package sortkernels

import (
	"errors"
	"fmt"
	"log/slog"
	"math/bits"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	_ "github.com/lanesort/lanesort/asm" // registers the leaves
	"github.com/lanesort/lanesort/internal/cpu"
	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/raw"
	"github.com/lanesort/lanesort/internal/tuning"
)

// Kernels returns the names of the kernels that this CPU, this build and
// LANESORT_ISA allow.
func Kernels() []string { return tuning.Names(environment().isa) }

// A Choice is the registry's answer for one kind of sort.
type Choice struct {
	Kernel string // one of Kernels
	Reason string // for people; its wording may change
}

// Explain returns the kernel that sorts n keys of type K, alone or with a
// payload, and why. Shortcuts that depend on the keys may spare it the work.
func Explain[K Key](n int, payload bool, opts ...Option) Choice {
	r := planFor(opts).rule(raw.Size[K](), payload, n)
	return Choice{Kernel: r.Kernel.Name, Reason: r.reason}
}

// Check returns the reasons why settings in the environment or in opts would
// be passed over, or nil if all can be used. It logs nothing.
func Check(opts ...Option) error { return errors.Join(newPlan(environment(), opts).problems...) }

// settings are what the machine and the environment decide.
type settings struct {
	host     cpu.Identity
	isa      cpu.ISA
	kernel   *tuning.Kernel
	problems []error
}

var environment = sync.OnceValue(func() *settings { return readSettings(os.Getenv) })

func readSettings(getenv func(string) string) *settings {
	s := &settings{host: cpu.Host(), isa: leaf.Best()}
	if name := getenv("LANESORT_ISA"); name != "" {
		if limit, err := cpu.ParseISA(name); err != nil {
			s.problems = append(s.problems, fmt.Errorf("LANESORT_ISA: %w", err))
		} else {
			s.isa = min(s.isa, limit)
		}
	}
	if name := getenv("LANESORT_KERNEL"); name != "" {
		if kernel, err := tuning.KernelNamed(name, s.isa); err != nil {
			s.problems = append(s.problems, fmt.Errorf("LANESORT_KERNEL: %w", err))
		} else {
			s.kernel = &kernel
		}
	}
	return s
}

// A plan is a set of options, resolved to rules. It never changes.
type plan struct {
	options
	classes  [len(tuning.Classes)][]rule // each by increasing MinKeys, from 0
	problems []error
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
	forced, forcedBy := s.kernel, "LANESORT_KERNEL"
	if p.kernel != "" {
		if kernel, err := tuning.KernelNamed(p.kernel, s.isa); err != nil {
			p.problems = append(p.problems, fmt.Errorf("WithKernel: %w", err))
		} else {
			forced, forcedBy = &kernel, "WithKernel"
		}
	}

	for i, class := range tuning.Classes {
		rules, reason := tuning.DefaultRules(s.isa, class, s.host), "the default for "+s.isa.String()
		if forced != nil {
			rules, reason = tuning.DefaultRules(forced.ISA, class, s.host), "forced by "+forcedBy
			for j := range rules {
				rules[j].Kernel = *forced
			}
		}
		for _, r := range rules {
			p.classes[i] = append(p.classes[i], rule{Rule: r, reason: reason, kits: &kitsByISA()[r.Kernel.ISA]})
		}
	}
	return p
}

var processPlan atomic.Pointer[plan]

func defaultPlan() *plan {
	if p := processPlan.Load(); p != nil {
		return p
	}
	return firstPlan()
}

func firstPlan() *plan {
	processPlan.CompareAndSwap(nil, newPlan(environment(), nil).warn())
	return processPlan.Load()
}

func planFor(opts []Option) *plan {
	if len(opts) == 0 {
		return defaultPlan()
	}
	return newPlan(environment(), opts).warn()
}

var warned sync.Map

// warn logs each of p's problems, once in the life of the process.
func (p *plan) warn() *plan {
	for _, problem := range p.problems {
		if _, seen := warned.LoadOrStore(problem.Error(), true); !seen {
			slog.Warn("lanesort: setting passed over", "reason", problem)
		}
	}
	return p
}
