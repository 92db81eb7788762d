package target

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/cpuid/v2"
)

// An armCore is what the system tells of one core. Whatever it does not is zero.
type armCore struct {
	midr                       uint64 // the main identification register
	brand                      string
	l1dBytes, l2Bytes, l3Bytes int
}

// hostCore is always the same core. Package cpuid asks whichever it runs on, so on a chip
// that mixes cores its answer changes from run to run.
var hostCore = sync.OnceValue(lastArmCore)

// identified turns what package cpuid says of an arm64 processor into its implementer and
// part number. Revisions of one part share their tuning.
func (c CPU) identified(core armCore) CPU {
	const implementerShift, partShift, partMask = 24, 4, 0xfff
	switch {
	case core.midr != 0:
		implementer := uint8(core.midr >> implementerShift)
		c.Vendor = cmp.Or(implementers[implementer], fmt.Sprintf("%#02x", implementer))
		c.Family = int(core.midr >> partShift & partMask)
	case c.Model != 0: // cpuid read the register itself, and this is its low half
		c.Family = c.Model >> partShift
	case c.Family != 0: // macOS hides the register, and numbers its own families of cores
		c.Vendor = apple
	}
	c.Model = 0
	c.Brand = cmp.Or(c.Brand, core.brand, partNames[armPart{c.Vendor, c.Family}], fmt.Sprintf("part %#03x", c.Family))
	c.L1DBytes, c.L2Bytes, c.L3Bytes = cmp.Or(c.L1DBytes, core.l1dBytes), cmp.Or(c.L2Bytes, core.l2Bytes), cmp.Or(c.L3Bytes, core.l3Bytes)
	if !slices.Contains(c.Features, "asimd") { // cpuid finds no features on Windows
		c.Features = append(c.Features, "asimd")
	}
	return c
}

// renumbered returns the identity of an arm64 processor that an early release recorded, with
// cpuid's own numbers. That names fewer vendors, so one that it lacks is taken to be host's.
func (c CPU) renumbered(host CPU) CPU {
	const anyArmV8 = 0xf // the architecture field, which is the low end of cpuid's family
	if c.Model > 0xf && c.Family&0xf == anyArmV8 {
		c.Family, c.Model = c.identified(armCore{}).Family, 0
	}
	if c.Vendor == cpuid.VendorUnknown.String() {
		c.Vendor = host.Vendor
	}
	return c
}

const apple = "Apple"

// implementers has cpuid's names where it has any, so that both ways give one vendor.
var implementers = map[uint8]string{
	0x41: cpuid.ARM.String(),
	0x42: cpuid.Broadcom.String(),
	0x43: cpuid.Cavium.String(),
	0x46: cpuid.Fujitsu.String(),
	0x48: "HiSilicon",
	0x4e: cpuid.NVIDIA.String(),
	0x50: cpuid.AMCC.String(),
	0x51: cpuid.Qualcomm.String(),
	0x56: cpuid.Marvell.String(),
	0x61: apple,
	0x6d: "Microsoft",
	0xc0: cpuid.Ampere.String(),
}

type armPart struct {
	vendor string
	number int
}

// partNames are for people, since Linux has no brand for a core.
var partNames = map[armPart]string{
	{"ARM", 0xd08}:     "Cortex-A72",
	{"ARM", 0xd0b}:     "Cortex-A76",
	{"ARM", 0xd0c}:     "Neoverse N1",
	{"ARM", 0xd40}:     "Neoverse V1",
	{"ARM", 0xd49}:     "Neoverse N2",
	{"ARM", 0xd4f}:     "Neoverse V2",
	{"ARM", 0xd84}:     "Neoverse V3",
	{"ARM", 0xd8e}:     "Neoverse N3",
	{"Ampere", 0xac3}:  "AmpereOne",
	{"Fujitsu", 0x001}: "A64FX",
}
