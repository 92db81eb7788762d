package target

import (
	"os"
	"reflect"
	"runtime"
	"testing"
)

func arm(vendor, brand string, family, model int) CPU {
	return CPU{Arch: "arm64", Vendor: vendor, Brand: brand, Family: family, Model: model, Features: []string{"asimd"}}
}

func TestArmIdentityIsImplementerAndPart(t *testing.T) {
	const unknown = "VendorUnknown"
	n1, cached := arm("ARM", "Neoverse N1", 0xd0c, 0), arm("ARM", "Neoverse V2", 0xd4f, 0)
	cached.L1DBytes, cached.L2Bytes = 64<<10, 2<<20
	for name, test := range map[string]struct {
		fromCPUID CPU
		core      armCore
		want      CPU
	}{
		"revision r3p1":           {arm("ARM", "", 0x3f, 0xd0c1), armCore{midr: 0x413fd0c1}, n1},
		"r4p0, and no sysfs":      {arm("ARM", "", 0x4f, 0xd0c0), armCore{}, n1},
		"started on a small core": {arm("ARM", "", 0x2f, 0xd050), armCore{midr: 0x414fd0b0}, arm("ARM", "Cortex-A76", 0xd0b, 0)},
		"with caches":             {arm("ARM", "", 0x0f, 0xd4f1), armCore{midr: 0x410fd4f1, l1dBytes: 64 << 10, l2Bytes: 2 << 20}, cached},
		"unknown implementer":     {arm(unknown, "", 0x1f, 0x6630), armCore{midr: 0x701f6630}, arm("0x70", "part 0x663", 0x663, 0)},
		"macOS":                   {arm(unknown, "Apple M1", 0x1b588bb3, 0), armCore{}, arm("Apple", "Apple M1", 0x1b588bb3, 0)},
		"Windows":                 {CPU{Arch: "arm64", Vendor: unknown}, armCore{midr: 0x511f0011, brand: "Oryon"}, arm("Qualcomm", "Oryon", 1, 0)},
	} {
		got := test.fromCPUID.identified(test.core)
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
		// Early releases recorded cpuid's numbers, which say nothing of these two.
		if want := name != "Windows" && name != "started on a small core"; test.fromCPUID.SameModel(got) != want {
			t.Errorf("%s: a profile for %+v suits %+v: %v", name, test.fromCPUID, got, !want)
		}
	}
	if n1.SameModel(cached) || arm("ARM", "", 0x0f, 0xd4f1).SameModel(n1) {
		t.Error("two parts count as one model")
	}
}

func TestEmulatedCoreIsRecognised(t *testing.T) {
	if runtime.GOARCH != "arm64" || os.Getenv("QEMU_CPU") != "neoverse-n1" {
		t.Skip("needs qemu's Neoverse N1, as make test-emulated has it")
	}
	if got := Host(); got.Vendor != "ARM" || got.Family != 0xd0c || got.Model != 0 || Best() != NEON {
		t.Errorf("got %+v and %s", got, Best())
	}
}
