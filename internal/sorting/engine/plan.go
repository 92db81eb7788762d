package engine

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/words"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// Options are what a caller can ask of a sort.
type Options optionFields

type optionFields = struct {
	Descending bool
	words.Limits
	Kernel  string  // empty unless one is forced
	Profile *[]byte // nil unless one is given

	Resolved *Plan // of all the options, if that has been made
}

// defaultMaxScratch is far more than a sort takes, short of some billions of keys.
const defaultMaxScratch = 128 << 20

// Apply returns the default options, changed by each of a list in turn. The list's
// functions take a type of their own, so that no exported signature names this package.
func Apply[Own ~optionFields, Option ~func(*Own)](list []Option) Options {
	o := Own{Limits: words.Limits{Threads: 1, MaxScratch: defaultMaxScratch}}
	for _, change := range list {
		change(raw.NoEscape(&o)) // the options are this module's, and keep no pointer
	}
	return Options(o)
}

// A Plan is a set of options, resolved to methods. It never changes.
type Plan struct {
	Options
	// Problems are the reasons why settings were passed over.
	Problems []error
	// Network is that of the profile, or nil.
	Network *profiles.Network

	variants *variants               // shared by the plans that differ only in their direction and limits
	rules    map[recipe.Class][]Rule // each by increasing MinKeys, from 0
	widths   [4]width                // for keys of 1, 2, 4 and 8 bytes
}

// NewPlan returns the plan of some options in e. It logs nothing.
func (e *Environment) NewPlan(o Options) *Plan {
	p := &Plan{Options: o, Problems: slices.Clone(e.problems), variants: new(variants), rules: map[recipe.Class][]Rule{}}
	forced, forcedBy := p.forcedKernel(e)
	profile, source := p.findProfile(e)
	if profile != nil {
		p.Network = profile.Network
	}
	for _, class := range recipe.Classes {
		rules := e.profileRules(profile, source, class)
		if rules == nil {
			rules = defaultRules(e.Target, class, &e.host)
		}
		if forced != nil {
			rules = force(rules, *forced, forcedBy)
		}
		p.rules[class] = rules
	}
	p.resolve()
	return p
}

// Ascending returns p without its option to descend.
func (p *Plan) Ascending() *Plan {
	return p.variant(false, p.Limits)
}

// Rules returns the rules of a class, by increasing MinKeys from 0.
func (p *Plan) Rules(class recipe.Class) []Rule { return p.rules[class] }

// Rule returns the rule for n keys of a class.
func (p *Plan) Rule(class recipe.Class, n int) *Rule {
	rules := p.rules[class]
	i := len(rules) - 1
	for i > 0 && rules[i].MinKeys > n {
		i--
	}
	return &rules[i]
}

func (p *Plan) forcedKernel(e *Environment) (kernel *recipe.Kernel, by string) {
	if p.Kernel != "" {
		kernel, err := recipe.KernelNamed(p.Kernel, e.Target)
		if err == nil {
			return &kernel, "WithKernel"
		}
		p.Problems = append(p.Problems, fmt.Errorf("WithKernel: %w", err))
	}
	return e.kernel, "LANESORT_KERNEL"
}

func (p *Plan) findProfile(e *Environment) (profile *profiles.Profile, source string) {
	if p.Profile != nil {
		profile, err := e.ParseProfile(*p.Profile)
		if err == nil {
			return profile, "the profile given to WithProfile"
		}
		p.Problems = append(p.Problems, fmt.Errorf("WithProfile: %w", err))
	}
	found := e.ProfileInUse()
	p.Problems = append(p.Problems, found.Refused...)
	return found.Profile, found.Source
}
