// Package tuning lists what a profile can choose: the kernels, and the
// parameters with their limits and defaults.
package tuning

import (
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/cpu"
)

// A Kernel is a strategy on the leaves of one instruction set.
type Kernel struct {
	Name  string
	ISA   cpu.ISA
	Radix bool // whether it makes radix passes where the keys suit them
}

// Kernels lists every kernel, whether or not it can run here.
var Kernels = []Kernel{
	{"pdq", cpu.Scalar, false},
	{"radix", cpu.Scalar, true},
	{"quick-avx2", cpu.AVX2, false},
	{"hybrid-avx2", cpu.AVX2, true},
	{"quick-avx512", cpu.AVX512, false},
	{"hybrid-avx512", cpu.AVX512, true},
}

// KernelNamed returns the kernel with the given name, if isa allows it.
func KernelNamed(name string, isa cpu.ISA) (Kernel, error) {
	for _, k := range Kernels {
		if k.Name != name {
			continue
		}
		if k.ISA > isa {
			return Kernel{}, fmt.Errorf("kernel %s needs %s, but only %s is available", name, k.ISA, isa)
		}
		return k, nil
	}
	return Kernel{}, fmt.Errorf("unknown kernel %q: want %s", name, strings.Join(Names(isa), ", "))
}

// Names returns the names of the kernels that isa allows.
func Names(isa cpu.ISA) []string {
	var names []string
	for _, k := range Kernels {
		if k.ISA <= isa {
			names = append(names, k.Name)
		}
	}
	return names
}

// Widest returns the instruction set whose Names these are.
func Widest(names []string) cpu.ISA { return Kernels[len(names)-1].ISA }

// KernelFor returns isa's own kernel, with radix passes or without.
func KernelFor(isa cpu.ISA, radix bool) Kernel {
	i := 2 * int(isa)
	if radix {
		i++
	}
	return Kernels[i]
}

// A Class is the sorts that share their tuning.
type Class struct {
	KeyBits int
	Payload bool
}

// Classes lists every Class.
var Classes = [...]Class{
	{8, false}, {8, true}, {16, false}, {16, true}, {32, false}, {32, true}, {64, false}, {64, true},
}

func (c Class) String() string {
	if c.Payload {
		return fmt.Sprintf("%d-bit keys with a payload", c.KeyBits)
	}
	return fmt.Sprintf("%d-bit keys", c.KeyBits)
}

// WordBytes returns the size of the words that the class's kernel sorts. Narrow
// keys are widened, and a key that carries something is packed with its position.
func (c Class) WordBytes() int {
	if c.Payload || c.KeyBits == 64 {
		return 8
	}
	return 4
}
