// Package tune measures this machine and makes its tuning profile.
//
// The command lanesort tune is the usual way to run it. In lanesort's own
// source, go generate ./tune writes the profile where the next build embeds it.
//
// The tuner starts from the profile in use, and tries each stage, parameter and kernel
// as the only change. Candidates take turns on the same keys, after their output has
// been checked. Every round has keys of a new length and shape, so a change wins only
// if it gains on keys in general. Last, the result has to beat the profile in use.
package tune

//go:generate go run -buildvcs=true ../cmd/lanesort tune -o ../tuning-profiles/

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// An Option changes how [Run] tunes.
type Option func(*tuner)

// Quick tunes in about 25 seconds instead of 2 minutes. It tries as much, on shorter
// inputs and in fewer rounds, and so finds only the larger gains.
func Quick() Option { return func(t *tuner) { t.effort = quickEffort } }

// Keys tunes on stretches of the given keys instead of made-up ones, and so only the
// sorts of keys of that width, in their share of the time. Other widths keep their rules.
// It does not change the keys.
func Keys[K sortkernels.Key](keys []K) Option {
	return func(t *tuner) {
		t.classes = slices.DeleteFunc(allClasses(), func(c recipe.Class) bool { return c.KeyBits != 8*raw.Size[K]() })
		t.inputsOf = func(int) inputs {
			return inputs{typical: []input{newSupply(race.Stretches(keys, t.random), func() {})}}
		}
		t.tooFewKeys = nil
		if len(keys) < minOwnKeys {
			t.tooFewKeys = fmt.Errorf("tune: %d keys are too few to tune on; it takes at least %d", len(keys), minOwnKeys)
		}
	}
}

// minOwnKeys keeps long inputs, which are drawn from the caller's keys, from being
// all repeats of a handful.
const minOwnKeys = 1000

// Replacing names the profile that the result is to replace, if that is not the one in
// use. The tuner starts from it, and the one in use is a further contestant.
// With nil it has no effect.
func Replacing(old *profiles.Profile) Option { return func(t *tuner) { t.old = old } }

// Progress has report called now and then with what is being tuned, and the
// fraction of the time that has been spent.
func Progress(report func(phase string, done float64)) Option {
	return func(t *tuner) { t.progress = report }
}

// An effort bounds the work of a run.
type effort struct {
	budget  time.Duration // for all classes
	longest int           // keys in any timed array
}

// A slow machine overruns its budget, since every race runs its least rounds.
var (
	fullEffort  = effort{budget: 110 * time.Second, longest: 1 << 22}
	quickEffort = effort{budget: 22 * time.Second, longest: 1 << 20}
)

// A tuner is the state of one Run.
type tuner struct {
	effort
	classes    []recipe.Class
	inputsOf   func(keyBits int) inputs
	progress   func(phase string, done float64)
	tooFewKeys error

	old, inUse *profiles.Profile // either is nil if there is none
	// defaults is nil, except where a benchmark stands in for a CPU that they do not suit.
	defaults *profiles.Profile

	host     target.CPU
	target   *target.Target
	random   *rand.Rand
	searches []*search
	began    time.Time
	spreads  []float64 // of every race so far
}

// Run tunes for this CPU, and the instruction set that LANESORT_ISA allows.
// Nothing else should run meanwhile. If ctx ends, Run soon returns its error.
//
// Each class of sorts keeps its rules from the profile in use, unless others are
// clearly faster. A class that keeps its defaults has no rules.
func Run(ctx context.Context, opts ...Option) (*Result, error) {
	t, err := newTuner(opts)
	if err != nil {
		return nil, err
	}
	for _, p := range phases {
		if err := t.runPhase(ctx, p); err != nil {
			return nil, err
		}
	}
	return t.result(), nil
}

func newTuner(opts []Option) (*tuner, error) {
	t := &tuner{
		effort: fullEffort, classes: allClasses(), progress: func(string, float64) {},
		inUse: engine.Here().ProfileInUse().Profile, host: target.Host(), target: engine.Here().Target,
		random: rand.New(rand.NewPCG(rand.Uint64(), 0)), began: time.Now(),
	}
	t.inputsOf = t.generatedInputs
	for _, opt := range opts {
		opt(t)
	}
	if t.tooFewKeys != nil {
		return nil, t.tooFewKeys
	}
	if os.Getenv("LANESORT_KERNEL") != "" {
		return nil, errors.New("tune: LANESORT_KERNEL leaves no choice to tune; unset it")
	}
	if t.old == nil {
		t.old = t.inUse
	} else if err := t.old.Check(profiles.CPU(t.host), t.target.Name); err != nil {
		return nil, fmt.Errorf("tune: the profile to replace: %w", err)
	}
	t.budget = scale(t.budget, weightOfAll(t.classes)/weightOfAll(allClasses()))
	t.startSearches()
	// With a profile given, none is looked up, so a broken one can be replaced.
	return t, sortkernels.Check(sortkernels.WithProfile(t.encode(nil)))
}

func allClasses() []recipe.Class { return slices.Clone(recipe.Classes[:]) }
