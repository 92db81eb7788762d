package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/target"
)

// A Kernel is the preset that a recipe starts from.
type Kernel struct {
	Name   string
	Target *target.Target
	Radix  bool // whether it makes radix passes where the keys suit them
}

// Kernels lists every kernel, whether or not it can run here.
var Kernels = []Kernel{
	{"pdq", target.Scalar, false},
	{"radix", target.Scalar, true},
	{"quick-avx2", target.AVX2, false},
	{"hybrid-avx2", target.AVX2, true},
	{"quick-avx512", target.AVX512, false},
	{"hybrid-avx512", target.AVX512, true},
	{"quick-neon", target.NEON, false},
	{"hybrid-neon", target.NEON, true},
}

// KernelNamed returns the kernel with the given name, if the target allows it.
func KernelNamed(name string, allowed *target.Target) (Kernel, error) {
	i := slices.IndexFunc(Kernels, func(k Kernel) bool { return k.Name == name })
	if i < 0 {
		return Kernel{}, fmt.Errorf("unknown kernel %q: want %s", name, strings.Join(KernelNames(allowed), ", "))
	}
	kernel := Kernels[i]
	if !allowed.Includes(kernel.Target) {
		return Kernel{}, fmt.Errorf("kernel %s needs %s, but only %s is available", name, kernel.Target, allowed)
	}
	return kernel, nil
}

// KernelNames returns the names of the kernels that a target allows.
func KernelNames(allowed *target.Target) []string {
	var names []string
	for _, k := range Kernels {
		if allowed.Includes(k.Target) {
			names = append(names, k.Name)
		}
	}
	return names
}

// KernelFor returns a target's own kernel, with radix passes or without.
func KernelFor(t *target.Target, radix bool) Kernel {
	return Kernels[slices.IndexFunc(Kernels, func(k Kernel) bool { return k.Target == t && k.Radix == radix })]
}
