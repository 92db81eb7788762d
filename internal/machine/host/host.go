// Package host tells how much of this machine a process can use.
package host

import (
	"math/bits"
	"runtime"
)

// A CPUSet is a set of logical CPUs. It can be sent between ranks.
type CPUSet [16]uint64

const maxCPUs = 64 * len(CPUSet{})

func (s *CPUSet) add(cpu int) { s[cpu/64] |= 1 << (cpu % 64) }

// Union returns the CPUs that are in s or in t.
func (s CPUSet) Union(t CPUSet) CPUSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

// Len returns the number of CPUs in s.
func (s CPUSet) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// firstCPUs stands in where the system does not say which CPUs a process has.
func firstCPUs() (s CPUSet) {
	for cpu := range min(runtime.NumCPU(), maxCPUs) {
		s.add(cpu)
	}
	return s
}
