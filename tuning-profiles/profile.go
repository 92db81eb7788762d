// Package profiles reads and finds tuning profiles: JSON files that say which
// kernel, with which stages and parameters, sorts each kind and size of input on
// one CPU.
//
// Most programs never import it. Package sortkernels looks a profile up on
// first use, and package tune makes them. A profile changes only speed: within
// the limits that [Parse] enforces, it cannot change a result.
package profiles

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// Version is the version of the format that this release writes. It reads that
// and every earlier one.
const Version = 1

// A Profile is the tuning for one CPU and instruction set.
type Profile struct {
	Version int    `json:"version"`
	CPU     CPU    `json:"cpu"`
	ISA     string `json:"isa"` // scalar, avx2, avx512 or neon: the widest that its kernels may need
	Rules   []Rule `json:"rules"`

	// Tuned is nil in a profile that was written by hand, or by an early release.
	Tuned *Tuning `json:"tuned,omitempty"`
	// Network is nil unless the profile was tuned on several ranks.
	Network *Network `json:"network,omitempty"`
}

// A Tuning records how a profile was made. No sort reads it.
type Tuning struct {
	At    time.Time `json:"at"`
	By    string    `json:"by"`              // the version of lanesort
	Gains []Gain    `json:"gains,omitempty"` // of the classes that have rules
}

// A Gain is how much faster than the defaults one class of sorts was measured to be.
type Gain struct {
	KeyBits int     `json:"key_bits"`
	Payload bool    `json:"payload"`
	Percent float64 `json:"percent"`
	Margin  float64 `json:"margin"` // by which chance may have moved Percent
}

func (g Gain) String() string { return fmt.Sprintf("%+.1f%% ± %.1f%%", g.Percent, g.Margin) }

// A Network is what a message between two ranks costs, while all others send too.
// Package hypercube chooses by it in how many levels to move keys.
type Network struct {
	LatencyNanoseconds float64 `json:"latency_ns"`
	BytesPerSecond     float64 `json:"bytes_per_second"`
}

// A CPU identifies a processor. Arch, Vendor, Family and Model decide whether
// a profile is for it, and the rest is a record. A cache size of 0 is unknown.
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

// Host returns this machine's CPU.
func Host() CPU { return CPU(target.Host()) }

func (c CPU) String() string {
	return fmt.Sprintf("%q family %d model %d", c.Arch+" "+c.Vendor, c.Family, c.Model)
}

func (c CPU) sameModel(host CPU) bool { return target.CPU(c).SameModel(target.CPU(host)) }

// A Rule serves one class of sorts from MinKeys keys up to the next rule's. A
// class's rules start at 0 and ascend. A class without any keeps its defaults.
type Rule struct {
	KeyBits int    `json:"key_bits"` // 8, 16, 32 or 64
	Payload bool   `json:"payload"`  // whether the keys carry something, as in an argsort
	MinKeys int    `json:"min_keys"`
	Kernel  string `json:"kernel"`
	Stages  Stages `json:"stages,omitempty"`
	Params  Params `json:"params,omitempty"`
}

// Stages are the implementations of a kernel's stages, by the names of the stages.
// Those left out keep their defaults, and so do those that the kernel does not have.
type Stages map[string]string

// Params are a kernel's parameters, by name. Those left out keep their defaults.
type Params map[string]int

// UnmarshalJSON ignores the names that this release does not know, whatever
// their values.
func (p *Params) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	*p = Params{}
	for _, param := range recipe.Params {
		if text, ok := values[param.Name]; ok {
			var value int
			if err := json.Unmarshal(text, &value); err != nil {
				return fmt.Errorf("%s: %w", param.Name, err)
			}
			(*p)[param.Name] = value
		}
	}
	return nil
}

// FileName returns the name under which [Find] looks for p. It differs for
// unlike CPUs, so that machines can share a folder.
func (p *Profile) FileName() string { return fileName(p.CPU, p.ISA) }

func fileName(c CPU, isa string) string {
	return fmt.Sprintf("%s%d-%s.json", familyPrefix(c), c.Model, isa)
}

func familyPrefix(c CPU) string {
	plain := func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}
	return fmt.Sprintf("%s-%s-%d-", strings.Map(plain, c.Arch), strings.Map(plain, strings.ToLower(c.Vendor)), c.Family)
}
