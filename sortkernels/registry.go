package sortkernels

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// Kernels returns the names of the kernels that this CPU, this build and
// LANESORT_ISA allow.
func Kernels() []string { return recipe.KernelNames(engine.Here().Target) }

// A Choice is the registry's answer for one kind of sort.
type Choice struct {
	Kernel string // one of Kernels
	Reason string // for people; its wording may change
}

// Explain returns the kernel that sorts n keys of type K, alone or with a
// payload, and why. Shortcuts that depend on the keys may spare it the work.
func Explain[K Key](n int, payload bool, opts ...Option) Choice {
	r := engine.PlanOf(opts).Rule(recipe.Class{KeyBits: 8 * raw.Size[K](), Payload: payload}, n)
	return Choice{Kernel: r.Kernel.Name, Reason: r.Reason}
}

// Check returns the reasons why settings in the environment or in opts would
// be passed over, or nil if all can be used. It logs nothing.
func Check(opts ...Option) error {
	return errors.Join(engine.Here().NewPlan(engine.Apply(opts)).Problems...)
}

// UseProfile makes the given profile, in JSON as the tuner writes it, that of
// the whole process. Functions that the getters returned before may keep theirs.
// If it cannot be used here, UseProfile returns the reason and changes nothing.
func UseProfile(profile []byte) error {
	p, err := engine.Here().ParseProfile(profile)
	if err != nil {
		return fmt.Errorf("sortkernels: UseProfile: %w", err)
	}
	engine.UseProfile(p)
	return nil
}

// UseProfiles is like [UseProfile] for a folder that lanesort tune -o DIR wrote,
// so that one program can embed the profiles of several CPUs. It takes the file
// that has the tuner's name for this CPU and instruction set, at any depth. It is
// an error if there is none, or more than one.
func UseProfiles(folder fs.FS) error {
	p, err := engine.Here().ProfileIn(folder)
	if err != nil {
		return fmt.Errorf("sortkernels: UseProfiles: %w", err)
	}
	engine.UseProfile(p)
	return nil
}
