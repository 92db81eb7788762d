package sortkernels

import (
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// settings are what the machine and the environment decide.
type settings struct {
	host     cpu.Identity
	isa      cpu.ISA
	kernel   *tuning.Kernel
	lookUp   func() profiles.Lookup // not called while a profile is set in code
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
	s.lookUp = sync.OnceValue(func() profiles.Lookup { return profiles.Find(profiles.CPU(s.host), s.isa.String()) })
	return s
}

// parseProfile reads a profile that is given in code.
func (s *settings) parseProfile(data []byte) (*profiles.Profile, error) {
	p, err := profiles.Parse(data)
	if err != nil {
		return nil, err
	}
	return p, p.Check(profiles.CPU(s.host), s.isa.String())
}

var warned sync.Map

// warn logs each problem, once in the life of the process.
func warn(problems []error) {
	for _, problem := range problems {
		if _, seen := warned.LoadOrStore(problem.Error(), true); !seen {
			slog.Warn("lanesort: setting passed over", "reason", problem)
		}
	}
}
