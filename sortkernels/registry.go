package sortkernels

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	_ "github.com/lanesort/lanesort/asm" // registers the leaves
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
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

// UseProfile makes the given profile, in JSON as the tuner writes it, that of
// the whole process. Functions that the getters returned before may keep theirs.
// If it cannot be used here, UseProfile returns the reason and changes nothing.
func UseProfile(profile []byte) error {
	p, err := environment().parseProfile(profile)
	if err != nil {
		return fmt.Errorf("sortkernels: UseProfile: %w", err)
	}
	planning.Lock()
	defer planning.Unlock()
	processProfile.Store(p)
	processPlan.Store(nil)
	return nil
}

var (
	processProfile atomic.Pointer[profiles.Profile]
	processPlan    atomic.Pointer[plan] // made from it on first use
	planning       sync.Mutex           // held to write either
)

func defaultPlan() *plan {
	if p := processPlan.Load(); p != nil {
		return p
	}
	return firstPlan()
}

func firstPlan() *plan {
	planning.Lock()
	p := processPlan.Load()
	if p == nil {
		p = newPlan(environment(), nil)
		processPlan.Store(p)
	}
	planning.Unlock()
	warn(p.problems) // last, in case the log's handler sorts
	return p
}

func planFor(opts []Option) *plan {
	if len(opts) == 0 {
		return defaultPlan()
	}
	p := newPlan(environment(), opts)
	warn(p.problems)
	return p
}
