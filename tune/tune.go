// Package tune measures this machine and makes its tuning profile.
//
// The command lanesort tune is the usual way to run it. In lanesort's own
// source, go generate ./tune writes the profile where the next build embeds it.
//
// The tuner starts from the defaults and tries the parameters one at a time, and
// then the kernels size by size. Candidates take turns on the same fresh keys,
// after their output has been checked. One replaces the setting in hand only if
// it wins by more than the noise, twice.
package tune

//go:generate go run ../cmd/lanesort tune -o ../tuning-profiles/

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// An Option changes how [Run] tunes.
type Option func(*tuner)

// Quick tunes in under 20 seconds instead of about 2 minutes, on shorter inputs
// and fewer rounds. It finds only the larger gains.
func Quick() Option { return func(t *tuner) { t.budget, t.longest = 13*time.Second, 1<<20 } }

// Keys tunes on stretches of the given keys instead of made-up ones, and so
// only the sorts of keys of that width. It does not change them.
func Keys[K sortkernels.Key](keys []K) Option {
	return func(t *tuner) { t.own = newKeySet(func(int) []K { return keys }) }
}

// Progress has report called now and then with what is being tuned, and the
// fraction of the time that has been spent.
func Progress(report func(phase string, done float64)) Option {
	return func(t *tuner) { t.progress = report }
}

// A tuner is the state of one Run.
type tuner struct {
	budget   time.Duration
	longest  int // keys in any timed input
	own      keySet
	progress func(phase string, done float64)
	start    func(tuning.Class) setting // the setting to improve on

	ctx     context.Context
	host    cpu.Identity
	isa     cpu.ISA
	random  *rand.Rand
	began   time.Time
	phase   string
	spreads []float64 // of every comparison so far
}

// Run tunes for this CPU, and the instruction set that LANESORT_ISA allows.
// Nothing else should run meanwhile. If ctx ends, Run soon returns its error.
func Run(ctx context.Context, opts ...Option) (*Result, error) {
	t, err := newTuner(ctx, opts)
	if err != nil {
		return nil, err
	}
	classes := t.classes()
	left := 0.0
	for _, class := range classes {
		left += weight(class)
	}

	result := &Result{Profile: t.profile(nil)}
	for _, class := range classes {
		now := time.Now()
		deadline := now.Add(time.Duration(float64(t.budget-now.Sub(t.began)) * weight(class) / left))
		left -= weight(class)
		s := search{tuner: t, class: class, keys: t.keySets(class), best: t.start(class), deadline: deadline}
		outcome, err := s.run()
		if err != nil {
			return nil, fmt.Errorf("tune: %s: %w", class, err)
		}
		result.Profile.Rules = append(result.Profile.Rules, outcome.rules...)
		result.outcomes = append(result.outcomes, outcome)
	}
	result.spread = median(t.spreads)
	return result, nil
}

func newTuner(ctx context.Context, opts []Option) (*tuner, error) {
	t := &tuner{
		budget: 110 * time.Second, longest: 1 << 23, progress: func(string, float64) {},
		ctx: ctx, host: cpu.Host(), random: rand.New(rand.NewPCG(rand.Uint64(), 0)), began: time.Now(),
	}
	t.start = func(tuning.Class) setting { return setting{} }
	for _, opt := range opts {
		opt(t)
	}
	t.isa = tuning.Widest(sortkernels.Kernels())
	if os.Getenv("LANESORT_KERNEL") != "" {
		return nil, errors.New("tune: LANESORT_KERNEL leaves no choice to tune; unset it")
	}
	if t.own != nil && t.own.len() < minOwnKeys {
		return nil, fmt.Errorf("tune: %d keys are too few to tune on; it takes at least %d", t.own.len(), minOwnKeys)
	}
	// With a profile given, none is looked up, so a broken one can be replaced.
	return t, sortkernels.Check(withProfile(t.profile(nil)))
}

const minOwnKeys = 1000

func (t *tuner) profile(rules []profiles.Rule) *profiles.Profile {
	return &profiles.Profile{
		Version: profiles.Version, CPU: profiles.CPU(t.host), ISA: t.isa.String(), Rules: append([]profiles.Rule{}, rules...),
	}
}

// classes lists what to tune, the cheapest first, so that time left over goes
// to the sorts that matter most.
func (t *tuner) classes() (classes []tuning.Class) {
	for _, class := range tuning.Classes {
		if t.own == nil || t.own.keyBits() == class.KeyBits {
			classes = append(classes, class)
		}
	}
	return classes
}

// weight is a class's share of the time. Narrow keys are mostly counted, which
// leaves little to tune.
func weight(class tuning.Class) float64 {
	if class.KeyBits < 32 {
		return 1
	}
	return 10
}

func canRunThreads() bool { return runtime.GOMAXPROCS(0) > 1 }
