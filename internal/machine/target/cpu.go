package target

import (
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// A CPU describes a processor. A cache size of zero is unknown. On arm64 the family is the
// design of the core, and the model is zero.
type CPU struct {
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

// SameModel reports whether a profile that was tuned on c is for host.
func (c CPU) SameModel(host CPU) bool {
	if c.Arch == NEON.Arch {
		c = c.renumbered(host)
	}
	return c.Arch == host.Arch && c.Vendor == host.Vendor && c.Family == host.Family && c.Model == host.Model
}

// sortingFeatures are the features that bear on the speed of a sort.
var sortingFeatures = []cpuid.FeatureID{
	cpuid.POPCNT, cpuid.BMI1, cpuid.BMI2, cpuid.AVX2,
	cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL, cpuid.ASIMD, cpuid.SVE,
}

// Host returns this machine's processor.
func Host() CPU {
	c := &cpuid.CPU
	id := CPU{
		Arch: runtime.GOARCH, Vendor: c.VendorID.String(), Brand: c.BrandName,
		Family: c.Family, Model: c.Model, Features: []string{},
		L1DBytes: max(c.Cache.L1D, 0), L2Bytes: max(c.Cache.L2, 0), L3Bytes: max(c.Cache.L3, 0),
	}
	for _, feature := range sortingFeatures {
		if c.Supports(feature) {
			id.Features = append(id.Features, strings.ToLower(feature.String()))
		}
	}
	if id.Arch == NEON.Arch {
		return id.identified(hostCore())
	}
	return id
}
