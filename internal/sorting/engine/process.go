package engine

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/sorting/words"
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

// ProfileInUse returns the profile of the sorts that are not given one.
func (e *Environment) ProfileInUse() profiles.Lookup {
	if p := processProfile.Load(); p != nil {
		return profiles.Lookup{Profile: p, Source: "the profile given to UseProfile or UseProfiles"}
	}
	return e.lookUp()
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

// OrDefault returns p, or the default plan if that is nil.
func OrDefault(p *Plan) *Plan {
	if p == nil {
		return Default()
	}
	return p
}

// PlanOf returns the plan of a list of options, as Apply takes them, and logs what it
// passes over.
func PlanOf[Own ~optionFields, Option ~func(*Own)](list []Option) *Plan {
	if len(list) == 0 {
		return Default()
	}
	switch o := Apply(list); {
	case o.Resolved != nil:
		return o.Resolved
	case o.Kernel == "" && o.Profile == nil:
		return Default().variant(o.Descending, o.Limits)
	default:
		p := Here().NewPlan(o)
		warn(p.Problems)
		return p
	}
}

// variants keep the latest plans of one set of methods, so that options allocate nothing.
type variants struct {
	plans [16]atomic.Pointer[Plan] // more than a program has calls with unlike options
	added atomic.Uint32
}

// variant returns p with the options that do not change its methods.
func (p *Plan) variant(descending bool, limits words.Limits) *Plan {
	plans := &p.variants.plans
	for i := range plans {
		if known := plans[i].Load(); known != nil && known.Descending == descending && known.Limits == limits {
			return known
		}
	}
	added := *p
	added.Descending, added.Limits = descending, limits
	plans[(p.variants.added.Add(1)-1)%uint32(len(plans))].Store(&added)
	return &added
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
