//go:build !linux && !windows

package target

// lastArmCore adds nothing to what package cpuid finds.
func lastArmCore() armCore { return armCore{} }
