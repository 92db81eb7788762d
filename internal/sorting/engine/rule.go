package engine

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A Rule serves one class of sorts, from MinKeys keys up to the next rule's.
type Rule struct {
	MinKeys int
	Kernel  recipe.Kernel
	Reason  string // for people

	class  recipe.Class
	host   *target.CPU
	stages map[string]string // what a profile changes
	params map[string]int
}

// Recipe returns the rule's kernel, stages and parameters.
func (r *Rule) Recipe() recipe.Recipe { return r.recipeFor(r.class) }

func (r *Rule) recipeFor(class recipe.Class) recipe.Recipe {
	return recipe.Default(r.Kernel, class, *r.host).With(class, r.stages, r.params)
}

func defaultRules(t *target.Target, class recipe.Class, host *target.CPU) (rules []Rule) {
	for _, r := range recipe.DefaultRules(t, class, *host) {
		rules = append(rules, Rule{MinKeys: r.MinKeys, Kernel: r.Kernel, Reason: "the default for " + t.Name, class: class, host: host})
	}
	return rules
}

// profileRules returns a class's rules from a profile that suits e, if it has any.
func (e *Environment) profileRules(profile *profiles.Profile, source string, class recipe.Class) (rules []Rule) {
	if profile == nil {
		return nil
	}
	for _, r := range profile.Rules {
		if r.KeyBits == class.KeyBits && r.Payload == class.Payload {
			kernel, _ := recipe.KernelNamed(r.Kernel, e.Target) // the profile has been checked
			rules = append(rules, Rule{
				MinKeys: r.MinKeys, Kernel: kernel, Reason: "from " + source,
				class: class, host: &e.host, stages: r.Stages, params: r.Params,
			})
		}
	}
	return rules
}

// force gives every rule of a class the kernel. A profile's choices suit only the target
// that they were made for, so for another the defaults apply.
func force(rules []Rule, kernel recipe.Kernel, by string) []Rule {
	if slices.ContainsFunc(rules, func(r Rule) bool { return r.Kernel.Target != kernel.Target }) {
		rules = defaultRules(kernel.Target, rules[0].class, rules[0].host)
	}
	for i := range rules {
		rules[i].Kernel, rules[i].Reason = kernel, "forced by "+by
	}
	return rules
}
