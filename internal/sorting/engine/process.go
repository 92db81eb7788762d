package engine

import (
	"log/slog"
	"sync"
	"sync/atomic"

	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

var (
	processProfile atomic.Pointer[profiles.Profile]
	processPlan    atomic.Pointer[Plan] // made from it on first use
	planning       sync.Mutex           // held to write either
)

// UseProfile makes a profile that suits this machine that of the whole process. With
// nil, one is looked up again.
func UseProfile(p *profiles.Profile) {
	planning.Lock()
	defer planning.Unlock()
	processProfile.Store(p)
	processPlan.Store(nil)
}

// SwapDefault replaces the plan that Default returns, for tests.
func SwapDefault(p *Plan) (before *Plan) { return processPlan.Swap(p) }

// Default returns the plan of the default options.
func Default() *Plan {
	if p := processPlan.Load(); p != nil {
		return p
	}
	return firstPlan()
}

func firstPlan() *Plan {
	planning.Lock()
	p := processPlan.Load()
	if p == nil {
		p = Here().NewPlan(Apply([]func(*Options){}))
		processPlan.Store(p)
	}
	planning.Unlock()
	warn(p.Problems) // last, in case the log's handler sorts
	return p
}

// PlanOf returns the plan of a list of options, as Apply takes them.
func PlanOf[Own ~optionFields, Option ~func(*Own)](list []Option) *Plan {
	if len(list) == 0 {
		return Default()
	}
	return PlanFor(Apply(list))
}

// PlanFor returns the plan of some options, and logs what it passes over.
func PlanFor(o Options) *Plan {
	if o.Kernel == "" && o.Profile == nil {
		// The other options do not change the methods.
		p := *Default()
		p.Options = o
		return &p
	}
	p := Here().NewPlan(o)
	warn(p.Problems)
	return p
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
