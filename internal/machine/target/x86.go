package target

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// The targets of amd64. x/sys/cpu has a veto, because it knows which systems
// corrupt the AVX-512 mask registers, and because it obeys GODEBUG=cpu.avx2=off.
var (
	AVX2 = &Target{
		Name: "avx2", Arch: "amd64", VectorBytes: 32, Fallback: Scalar,
		Prefers: []Preference{
			{Implementation: "float"},
			{KeysAlone: true, Implementation: "linear"}, // a register holds too few quantiles
			{Vendor: "Intel", Implementation: "prefetching"},
		},
		available: func() bool {
			return cpu.X86.HasAVX2 && cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT)
		},
	}
	AVX512 = &Target{
		Name: "avx512", Arch: "amd64", VectorBytes: 64, Fallback: AVX2,
		Prefers: []Preference{
			{Vendor: "Intel", Implementation: "ternlog"},
			{WordBytes: 8, Implementation: "ternlog"},     // on Zen 4 too, 64-bit minima have half the ports
			{Vendor: "Intel", Implementation: "compress"}, // it is microcoded on Zen 4
			{Vendor: "Intel", Implementation: "prefetching"},
			{Vendor: "AMD", KeysAlone: true, Implementation: "linear"}, // its partitions are cheap
		},
		available: func() bool {
			return cpu.X86.HasAVX512F && cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL)
		},
	}
)
