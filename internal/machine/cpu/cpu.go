// Package cpu identifies the processor and the instruction sets that the
// kernels may use on it.
package cpu

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
	syscpu "golang.org/x/sys/cpu"
)

// An ISA is an instruction set that kernels are written for. Each includes
// those before it.
type ISA int

// The instruction sets.
const (
	Scalar ISA = iota
	AVX2
	AVX512
)

var isaNames = []string{"scalar", "avx2", "avx512"}

func (isa ISA) String() string { return isaNames[isa] }

// ParseISA returns the instruction set with the given name.
func ParseISA(name string) (ISA, error) {
	i := slices.Index(isaNames, name)
	if i < 0 {
		return Scalar, fmt.Errorf("unknown instruction set %q: want %s", name, strings.Join(isaNames, ", "))
	}
	return ISA(i), nil
}

// Best returns the widest instruction set that the CPU and the operating
// system support. x/sys/cpu has a veto because it knows which systems corrupt
// the AVX-512 mask registers, and because it obeys GODEBUG=cpu.avx2=off.
func Best() ISA {
	x86 := &syscpu.X86
	switch {
	case runtime.GOARCH != "amd64",
		!cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT) || !x86.HasAVX2:
		return Scalar
	case !cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) || !x86.HasAVX512F:
		return AVX2
	default:
		return AVX512
	}
}

// Identity describes a processor. A cache size of zero is unknown.
type Identity struct {
	Arch     string   `json:"arch"`
	Vendor   string   `json:"vendor"`
	Brand    string   `json:"brand"`
	Family   int      `json:"family"`
	Model    int      `json:"model"`
	Features []string `json:"features"`
	L1DBytes int      `json:"l1d_bytes"`
	L2Bytes  int      `json:"l2_bytes"`
	L3Bytes  int      `json:"l3_bytes"`
}

// sortingFeatures are the features that bear on the speed of a sort.
var sortingFeatures = []cpuid.FeatureID{
	cpuid.POPCNT, cpuid.BMI1, cpuid.BMI2, cpuid.AVX2,
	cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL, cpuid.ASIMD, cpuid.SVE,
}

// Host returns the identity of this machine's processor.
func Host() Identity {
	c := &cpuid.CPU
	id := Identity{
		Arch: runtime.GOARCH, Vendor: c.VendorID.String(), Brand: c.BrandName,
		Family: c.Family, Model: c.Model, Features: []string{},
		L1DBytes: max(c.Cache.L1D, 0), L2Bytes: max(c.Cache.L2, 0), L3Bytes: max(c.Cache.L3, 0),
	}
	for _, feature := range sortingFeatures {
		if c.Supports(feature) {
			id.Features = append(id.Features, strings.ToLower(feature.String()))
		}
	}
	return id
}
