package profiles

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

const (
	maxBytes = 1 << 20
	// maxRules, for one class, keeps finding a sort's rule cheap.
	maxRules = 32
)

// Load reads the profile in a file, as [Parse] does. Its errors name the file.
func Load(path string) (*Profile, error) {
	p, err := load(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("profile %q: %w", path, err)
	}
	return p, nil
}

func load(path string) (*Profile, error) {
	// Opening a pipe could hold up a sort for ever.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a profile for any CPU. It ignores unknown fields, and takes UTF-8
// or, after a byte-order mark, UTF-16. It refuses more than 1 MiB, a newer
// version, an unknown kernel, and any value out of range.
func Parse(data []byte) (*Profile, error) {
	if len(data) > maxBytes {
		return nil, errors.New("it is larger than 1 MiB")
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}

	var p Profile
	err = json.Unmarshal(data, &p)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if syntax.Offset >= int64(len(data)) {
			return nil, fmt.Errorf("it is cut short, or not JSON: %w", err)
		}
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil {
		// A newer version may have changed a field's type, and is the better reason.
		var header struct{ Version int }
		_ = json.Unmarshal(data, &header)
		p.Version = header.Version
	}
	switch {
	case p.Version > Version:
		return nil, fmt.Errorf("its format is version %d, and this release reads up to version %d", p.Version, Version)
	case err != nil:
		return nil, err
	case p.Version < 1:
		return nil, errors.New(`it has no "version" of 1 or more`)
	}
	if err := p.validate(); err != nil {
		return nil, err
	}
	return &p, nil
}

func (p *Profile) validate() error {
	if p.CPU.Arch == "" {
		return errors.New("it names no CPU")
	}
	isa, err := target.Named(p.ISA)
	if err != nil {
		return err
	}
	if n := p.Network; n != nil && (n.LatencyNanoseconds <= 0 || n.BytesPerSecond < 1) {
		return errors.New(`its "network" needs a positive latency_ns and bytes_per_second`)
	}
	sizes := map[recipe.Class][]int{}
	for i, r := range p.Rules {
		class := recipe.Class{KeyBits: r.KeyBits, Payload: r.Payload}
		if err := r.validate(isa, class, sizes[class]); err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
		sizes[class] = append(sizes[class], r.MinKeys)
	}
	return nil
}

// validate checks r, given the MinKeys of the rules of its class before it.
func (r Rule) validate(isa *target.Target, class recipe.Class, before []int) error {
	switch n := len(before); {
	case !slices.Contains(recipe.Classes[:], class):
		return fmt.Errorf("key_bits is %d, not 8, 16, 32 or 64", r.KeyBits)
	case n == 0 && r.MinKeys != 0:
		return fmt.Errorf("min_keys is %d, but the first rule of a class must have 0", r.MinKeys)
	case n > 0 && r.MinKeys <= before[n-1]:
		return fmt.Errorf("min_keys is %d, not above the %d of its class's rule before it", r.MinKeys, before[n-1])
	case n == maxRules:
		return fmt.Errorf("its class has more than %d rules", maxRules)
	}
	if _, err := recipe.KernelNamed(r.Kernel, isa); err != nil {
		return err
	}
	for _, stage := range recipe.Stages {
		if name, ok := r.Stages[stage.Name]; ok {
			if err := stage.Check(name); err != nil {
				return err
			}
		}
	}
	for _, param := range recipe.Params {
		if value, ok := r.Params[param.Name]; ok {
			if err := param.Check(value); err != nil {
				return err
			}
		}
	}
	return nil
}

// Check returns the reason why p cannot be used on host, where isa is the widest
// instruction set allowed, or nil if it can.
func (p *Profile) Check(host CPU, isa string) error {
	if !p.CPU.sameModel(host) {
		return fmt.Errorf("it is for %s, and this is %s", p.CPU, host)
	}
	return p.checkKernels(isa)
}

func (p *Profile) checkKernels(isa string) error {
	allowed, err := target.Named(isa)
	if err != nil {
		return err
	}
	for _, r := range p.Rules {
		if _, err := recipe.KernelNamed(r.Kernel, allowed); err != nil {
			return err
		}
	}
	return nil
}
