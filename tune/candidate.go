package tune

import (
	"encoding/json"
	"maps"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A candidate is a way to sort one class, given as what differs from the defaults.
//
// It never spells a default out. A carrying sort applies its rule to packed words of
// 32 and of 64 bits, and what is left out takes the default for each size.
type candidate struct {
	// These two are for the kernels of the tuner's target. Others keep their defaults.
	stages profiles.Stages
	params profiles.Params
	bands  bands // nil for the default kernels
}

// defaults returns the recipe that the stages and parameters of a candidate change.
func (s *search) defaults() recipe.Recipe {
	return recipe.Default(recipe.KernelFor(s.target, true), s.class, s.host)
}

func (s *search) recipeOf(c candidate) *recipe.Recipe {
	return new(s.defaults().With(s.class, c.stages, c.params))
}

func (s *search) withStage(c candidate, stage *recipe.Stage, implementation string) candidate {
	defaults := s.defaults()
	c.stages = edited(c.stages, stage.Name, implementation, defaults.Choice(stage))
	return c
}

// withParam takes the nearest value that is within the limits of p.
func (s *search) withParam(c candidate, p *recipe.Param, value int) candidate {
	defaults := s.defaults()
	c.params = edited(c.params, p.Name, min(max(value, p.Min), p.Max), defaults.Get(p))
	return c
}

func (c candidate) withBands(b bands) candidate {
	c.bands = b
	return c
}

// edited returns a copy of changes in which name has the value. An empty one is nil.
func edited[V comparable](changes map[string]V, name string, value, byDefault V) map[string]V {
	changes = maps.Collect(maps.All(changes))
	if value == byDefault {
		delete(changes, name)
	} else {
		changes[name] = value
	}
	if len(changes) == 0 {
		return nil
	}
	return changes
}

// bandsOf returns a candidate's kernels. By default the radix kernel takes over where
// its first pass begins, and that moves with the stages and the parameters.
func (s *search) bandsOf(c candidate) bands {
	if c.bands != nil {
		return c.bands
	}
	var b bands
	for _, rule := range recipe.DefaultRules(s.target, s.class, s.host) {
		from := rule.MinKeys
		if rule.Kernel.Radix {
			from = s.recipeOf(c).RadixMinKeys()
		}
		b = b.overlay(from, unbounded, rule.Kernel)
	}
	return b
}

// rules returns a candidate as a profile holds it. The defaults take no rules, so
// that a profile does not pin them when a later release has better ones.
func (s *search) rules(c candidate) []profiles.Rule {
	if c.stages == nil && c.params == nil && c.bands == nil {
		return nil
	}
	var rules []profiles.Rule
	for _, b := range s.bandsOf(c) {
		rule := profiles.Rule{KeyBits: s.class.KeyBits, Payload: s.class.Payload, MinKeys: b.from, Kernel: b.kernel.Name}
		if b.kernel.Target == s.target {
			rule.Stages, rule.Params = c.stages, c.params
		}
		rules = append(rules, rule)
	}
	return rules
}

func (t *tuner) profile(rules []profiles.Rule) *profiles.Profile {
	return &profiles.Profile{
		Version: profiles.Version, CPU: profiles.CPU(t.host), ISA: t.target.Name,
		Rules: append([]profiles.Rule{}, rules...), // a list in JSON, even if empty
	}
}

// encode puts rules in the format of a file, so that what is timed is what will be loaded.
func (t *tuner) encode(rules []profiles.Rule) []byte {
	data, _ := json.Marshal(t.profile(rules)) // a Profile holds nothing that can fail
	return data
}
