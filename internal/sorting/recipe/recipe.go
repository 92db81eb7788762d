// Package recipe declares all that a profile can choose: the kernels, the
// implementations of each stage, and the parameters. Profiles, the tuner and the
// manual read these declarations.
//
// A recipe changes the speed of a sort, and never its result.
package recipe

import (
	"github.com/lanesort/lanesort/internal/machine/target"
)

// A Recipe is a kernel, an implementation of each stage, and a value for each
// parameter. Recipes can be compared with ==.
type Recipe struct {
	Kernel Kernel
	stages Choices
	params [maxParams]int
}

// Get returns the value of a parameter.
func (r *Recipe) Get(p *Param) int { return r.params[p.index] }

// Set changes the value of a parameter.
func (r *Recipe) Set(p *Param, value int) { r.params[p.index] = value }

// Choice returns the name of the implementation of a stage.
func (r *Recipe) Choice(s *Stage) string { return r.stages[s.index] }

// Choose changes the implementation of a stage.
func (r *Recipe) Choose(s *Stage, implementation string) { r.stages[s.index] = implementation }

// Choices returns the implementations of all the stages.
func (r *Recipe) Choices() Choices { return r.stages }

// Choices are implementations, in the order of Stages.
type Choices [maxStages]string

// A Setting is what defaults depend on.
type Setting struct {
	Target *target.Target
	Class  Class
	CPU    target.CPU
}

// Lanes returns how many of the class's words fill a vector.
func (s Setting) Lanes() int { return s.Target.Lanes(s.Class.WordBytes()) }

func (s Setting) meets(p target.Preference) bool {
	return (p.Vendor == "" || p.Vendor == s.CPU.Vendor) &&
		(p.WordBytes == 0 || p.WordBytes == s.Class.WordBytes()) &&
		(!p.KeysAlone || !s.Class.Payload)
}

// l2Bytes is the size of the second-level cache, within the range over which the
// defaults have been measured. Some systems report none.
func (s Setting) l2Bytes() int {
	if s.CPU.L2Bytes == 0 && s.CPU.Arch == target.NEON.Arch {
		return 1 << 20 // those are mostly virtual machines on Neoverse cores, which tend to have this much
	}
	return min(max(s.CPU.L2Bytes, 256<<10), 2<<20)
}

// Default returns a kernel's recipe on a processor that has no profile.
func Default(kernel Kernel, class Class, cpu target.CPU) Recipe {
	r, setting := Recipe{Kernel: kernel}, Setting{kernel.Target, class, cpu}
	for _, s := range Stages {
		r.Choose(s, s.defaultFor(setting))
	}
	for _, p := range Params {
		r.Set(p, p.defaultFor(setting))
	}
	return r
}

// With returns r with the named stages and parameters changed. It passes over an
// implementation that r's kernel does not have for the class.
func (r Recipe) With(class Class, stages map[string]string, params map[string]int) Recipe {
	for _, s := range Stages {
		if name := stages[s.Name]; s.Offers(name, r.Kernel.Target, class) {
			r.Choose(s, name)
		}
	}
	for _, p := range Params {
		if value, ok := params[p.Name]; ok {
			r.Set(p, value)
		}
	}
	return r
}

// A Rule gives a recipe to the sorts of MinKeys keys or more.
type Rule struct {
	MinKeys int
	Recipe
}

// DefaultRules returns a class's rules, by increasing MinKeys, on a processor
// that has no profile. The radix kernel serves from where its first pass begins.
func DefaultRules(t *target.Target, class Class, cpu target.CPU) []Rule {
	quick, radix := Default(KernelFor(t, false), class, cpu), Default(KernelFor(t, true), class, cpu)
	return []Rule{{0, quick}, {radix.RadixMinKeys(), radix}}
}

// RadixMinKeys returns the least piece on which a radix kernel makes a radix pass.
func (r *Recipe) RadixMinKeys() int {
	if r.Choice(Finish) == FinishColumns {
		return r.Get(ColumnMinKeys)
	}
	return r.Get(SpreadMinKeys)
}
