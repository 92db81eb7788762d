package tune

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A candidate is a way to sort one class: its rules, as a profile holds them. The defaults
// have none, so that a profile does not pin them when a later release has better ones.
//
// A rule never spells a default out. A carrying sort applies it to packed words of
// 32 and of 64 bits, and what is left out takes the default for each size.
type candidate []profiles.Rule

// candidateIn returns the rules of the class in a profile, which may be nil.
func (s *search) candidateIn(p *profiles.Profile) candidate {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Rules), func(r profiles.Rule) bool { return classOf(r) != s.class })
}

func classOf(r profiles.Rule) recipe.Class {
	return recipe.Class{KeyBits: r.KeyBits, Payload: r.Payload}
}

func (c candidate) equals(other candidate) bool {
	return slices.EqualFunc(c, other, func(a, b profiles.Rule) bool { return a.MinKeys == b.MinKeys && sameRecipe(a, b) })
}

func sameRecipe(a, b profiles.Rule) bool {
	return a.Kernel == b.Kernel && maps.Equal(a.Stages, b.Stages) && maps.Equal(a.Params, b.Params)
}

// ownKernel is the one for which stages and parameters are tuned. Below its first radix pass
// it sorts as the target's other kernel does.
func (t *tuner) ownKernel() recipe.Kernel { return recipe.KernelFor(t.target, true) }

func (s *search) defaultRecipe() *recipe.Recipe {
	return new(recipe.Default(s.ownKernel(), s.class, s.host))
}

// recipeOf returns the stages and parameters with which c sorts the longest arrays.
func (s *search) recipeOf(c candidate) *recipe.Recipe {
	rules := s.spelledOut(c)
	last := rules[len(rules)-1]
	return new(s.defaultRecipe().With(s.class, last.Stages, last.Params))
}

// spelledOut returns a copy of c that has at least one rule.
func (s *search) spelledOut(c candidate) candidate {
	if len(c) == 0 {
		return candidate{{KeyBits: s.class.KeyBits, Payload: s.class.Payload, Kernel: s.ownKernel().Name}}
	}
	return slices.Clone(c)
}

// edited returns c with a change to each rule, in as few rules as that takes.
func (s *search) edited(c candidate, change func(*profiles.Rule)) candidate {
	c = s.spelledOut(c)
	for i := range c {
		change(&c[i])
	}
	if c = slices.CompactFunc(c, sameRecipe); c.equals(s.spelledOut(nil)) {
		return nil
	}
	return c
}

func (s *search) withStage(c candidate, stage *recipe.Stage, implementation string) candidate {
	byDefault := s.defaultRecipe().Choice(stage)
	return s.edited(c, func(r *profiles.Rule) { r.Stages = withEntry(r.Stages, stage.Name, implementation, byDefault) })
}

func (s *search) withParam(c candidate, p *recipe.Param, value int) candidate {
	byDefault := s.defaultRecipe().Get(p)
	return s.edited(c, func(r *profiles.Rule) { r.Params = withEntry(r.Params, p.Name, value, byDefault) })
}

// withEntry returns a copy of changes in which name has the value. An empty one is nil.
func withEntry[V comparable](changes map[string]V, name string, value, byDefault V) map[string]V {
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

// unbounded is where the last rule ends.
const unbounded = math.MaxInt

// withKernel gives a kernel the lengths from one up to another.
func (s *search) withKernel(c candidate, kernel recipe.Kernel, from, to int) candidate {
	return s.edited(s.spelledOut(c).cutAt(from).cutAt(to), func(r *profiles.Rule) {
		if r.MinKeys < from || r.MinKeys >= to {
			return
		}
		r.Kernel = kernel.Name
		if kernel.Target != s.target {
			r.Stages, r.Params = nil, nil // they were chosen for another target
		}
	})
}

// cutAt makes a rule begin at n keys.
func (c candidate) cutAt(n int) candidate {
	i, found := slices.BinarySearchFunc(c, n, func(r profiles.Rule, n int) int { return r.MinKeys - n })
	if found || n == unbounded {
		return c
	}
	c = slices.Insert(c, i, c[i-1])
	c[i].MinKeys = n
	return c
}

// rules returns those of every class, with the best so far for the ones that are being tuned.
func (t *tuner) rules() []profiles.Rule {
	var rules []profiles.Rule
	for _, s := range t.searches {
		rules = append(rules, s.holder...)
	}
	if t.old != nil {
		rules = append(rules, slices.DeleteFunc(slices.Clone(t.old.Rules), func(r profiles.Rule) bool { return slices.Contains(t.classes, classOf(r)) })...)
	}
	return rules
}

// amongOthers returns c with the rules of the other classes. Keys of a narrow range are
// sorted by those of a narrower class.
func (s *search) amongOthers(c candidate) []profiles.Rule {
	return append(slices.DeleteFunc(s.rules(), func(r profiles.Rule) bool { return classOf(r) == s.class }), c...)
}

func (t *tuner) profile(rules []profiles.Rule) *profiles.Profile {
	return &profiles.Profile{
		Version: profiles.Version, CPU: profiles.CPU(t.host), ISA: t.target.Name,
		Rules: append([]profiles.Rule{}, rules...), // a list in JSON, even if empty
	}
}

// encode puts rules in the format of a file, so that what is timed is what will be loaded.
func (t *tuner) encode(rules []profiles.Rule) []byte {
	data, _ := json.Marshal(t.profile(rules)) // these fields hold nothing that can fail
	return data
}
