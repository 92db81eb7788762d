// Package target describes the instruction sets that kernels are written for,
// and the processor that this program runs on.
package target

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// A Target is an instruction set.
type Target struct {
	Name        string
	Arch        string  // as in GOARCH; empty for Scalar
	VectorBytes int     // 0 if it has no vectors
	Fallback    *Target // what every processor with this target also runs; nil for Scalar
	Prefers     []Preference

	available func() bool
}

// A Preference makes an implementation of a stage the default.
type Preference struct {
	Vendor         string // as in CPU; empty for every vendor
	WordBytes      int    // 0 for words of every size
	KeysAlone      bool   // if set, not for sorts with a payload
	Implementation string
}

// Scalar is plain Go, which runs everywhere.
var Scalar = &Target{
	Name: "scalar",
	Prefers: []Preference{
		{KeysAlone: true, Implementation: "linear"}, // a search among quantiles costs two passes
	},
	available: func() bool { return true },
}

// All lists the targets, each after the one that it falls back on.
var All = []*Target{Scalar, AVX2, AVX512, NEON}

func (t *Target) String() string { return t.Name }

// Named returns the target with the given name, whether or not it can run here.
func Named(name string) (*Target, error) {
	var names []string
	for _, t := range All {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("unknown instruction set %q: want %s", name, strings.Join(names, ", "))
}

// IsNative reports whether t belongs to the architecture that this program is built for.
func (t *Target) IsNative() bool { return t.Arch == "" || t.Arch == runtime.GOARCH }

// Lanes returns how many words of the given size one instruction works on.
func (t *Target) Lanes(wordBytes int) int { return max(t.VectorBytes/wordBytes, 1) }

// Chain returns t and all that it falls back on, Scalar first.
func (t *Target) Chain() []*Target {
	if t.Fallback == nil {
		return []*Target{t}
	}
	return append(t.Fallback.Chain(), t)
}

// Includes reports whether a processor that runs t also runs other.
func (t *Target) Includes(other *Target) bool { return slices.Contains(t.Chain(), other) }

// Within returns the best target that both t and limit include.
func (t *Target) Within(limit *Target) *Target {
	for !limit.Includes(t) {
		t = t.Fallback
	}
	return t
}

// Best returns the best target that the processor and the operating system support.
func Best() *Target {
	best := Scalar
	for _, t := range All {
		if t.Fallback == best && t.IsNative() && t.available() {
			best = t
		}
	}
	return best
}
