package engine

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// An Environment is what the machine and the environment variables decide.
type Environment struct {
	// Target is the best that the processor, the build and LANESORT_ISA allow.
	Target *target.Target

	host     target.CPU
	kernel   *recipe.Kernel
	lookUp   func() profiles.Lookup // not called while a profile is set in code
	problems []error
}

// Here returns the environment of this process, which it reads on first use.
var Here = sync.OnceValue(func() *Environment { return ReadEnvironment(os.Getenv) })

// ReadEnvironment returns the environment that has the given variables.
func ReadEnvironment(getenv func(string) string) *Environment {
	e := &Environment{host: target.Host(), Target: stage.BestTarget(asm.Stages())}
	if name := getenv("LANESORT_ISA"); name != "" {
		if limit, err := nativeTarget(name); err != nil {
			e.problems = append(e.problems, fmt.Errorf("LANESORT_ISA: %w", err))
		} else {
			e.Target = e.Target.Within(limit)
		}
	}
	if name := getenv("LANESORT_KERNEL"); name != "" {
		if kernel, err := recipe.KernelNamed(name, e.Target); err != nil {
			e.problems = append(e.problems, fmt.Errorf("LANESORT_KERNEL: %w", err))
		} else {
			e.kernel = &kernel
		}
	}
	e.lookUp = sync.OnceValue(func() profiles.Lookup { return profiles.Find(profiles.CPU(e.host), e.Target.Name) })
	return e
}

// nativeTarget refuses another architecture's. As a cap, that would leave only plain Go on
// the other nodes of a job that shares its environment.
func nativeTarget(name string) (*target.Target, error) {
	t, err := target.Named(name)
	if err == nil && !t.IsNative() {
		return nil, fmt.Errorf("%s is an instruction set of %s, and this is %s", t, t.Arch, runtime.GOARCH)
	}
	return t, err
}

// ParseProfile reads a profile that is given in code, and checks that it suits e.
func (e *Environment) ParseProfile(data []byte) (*profiles.Profile, error) {
	p, err := profiles.Parse(data)
	if err != nil {
		return nil, err
	}
	return p, p.Check(profiles.CPU(e.host), e.Target.Name)
}
