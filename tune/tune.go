// Package tune measures this machine and makes its tuning profile.
//
// The command lanesort tune is the usual way to run it. In lanesort's own
// source, go generate ./tune writes the profile where the next build embeds it.
//
// The tuner starts from the defaults. It chooses the implementation of each stage,
// then the parameters one at a time, and then the kernels size by size. Candidates
// take turns on the same keys, after their output has been checked. One replaces the
// recipe in hand only if it wins by more than the noise, twice. Last, each change
// is timed on its own, and all of them together against the defaults on fresh keys.
// Only what is clearly faster is kept.
package tune

//go:generate go run ../cmd/lanesort tune -o ../tuning-profiles/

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
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/sortkernels"
)

// An Option changes how [Run] tunes.
type Option func(*tuner)

// Quick tunes in about 20 seconds instead of 2 minutes, on shorter inputs and
// fewer rounds. It finds only the larger gains, and may leave parameters untried.
func Quick() Option { return func(t *tuner) { t.effort = quickEffort } }

// Keys tunes on stretches of the given keys instead of made-up ones, and so
// only the sorts of keys of that width. It does not change them.
func Keys[K sortkernels.Key](keys []K) Option {
	return func(t *tuner) {
		t.classes = slices.DeleteFunc(allClasses(), func(c recipe.Class) bool { return c.KeyBits != 8*raw.Size[K]() })
		t.newInputs = func(int) []input { return []input{&pool[K]{keys: keys, random: t.random}} }
		t.refusal = nil
		if len(keys) < minOwnKeys {
			t.refusal = fmt.Errorf("tune: %d keys are too few to tune on; it takes at least %d", len(keys), minOwnKeys)
		}
	}
}

// minOwnKeys keeps long inputs, which are drawn from the caller's keys, from being
// all repeats of a handful.
const minOwnKeys = 1000

// Progress has report called now and then with what is being tuned, and the
// fraction of the time that has been spent.
func Progress(report func(phase string, done float64)) Option {
	return func(t *tuner) { t.progress = report }
}

// An effort bounds the work of a run.
type effort struct {
	budget  time.Duration
	longest int // keys in any timed array
	// longestVaried is the longest array that is timed with every input. Longer ones
	// are dear, and soon cut into pieces like those that have been timed.
	longestVaried int
}

// Each budget leaves a margin, since a race that has begun runs its least rounds.
var (
	fullEffort  = effort{budget: 110 * time.Second, longest: 1 << 23, longestVaried: 1 << 20}
	quickEffort = effort{budget: 20 * time.Second, longest: 1 << 20, longestVaried: 1 << 18}
)

// A tuner is the state of one Run.
type tuner struct {
	effort
	classes   []recipe.Class
	newInputs func(keyBits int) []input
	start     map[recipe.Class]candidate // what to improve on: the defaults, except in tests
	progress  func(phase string, done float64)
	refusal   error // of an option

	host    target.CPU
	target  *target.Target
	random  *rand.Rand
	began   time.Time
	spreads []float64 // of every comparison so far
}

// Run tunes for this CPU, and the instruction set that LANESORT_ISA allows.
// Nothing else should run meanwhile. If ctx ends, Run soon returns its error.
//
// The profile has rules only for the sorts that beat their defaults.
func Run(ctx context.Context, opts ...Option) (*Result, error) {
	t, err := newTuner(opts)
	if err != nil {
		return nil, err
	}
	searches := t.newSearches()
	for _, p := range phases {
		if err := t.runPhase(ctx, p, searches); err != nil {
			return nil, err
		}
	}
	return t.result(searches), nil
}

func newTuner(opts []Option) (*tuner, error) {
	t := &tuner{
		effort: fullEffort, classes: allClasses(), progress: func(string, float64) {},
		host: target.Host(), target: engine.Here().Target,
		random: rand.New(rand.NewPCG(rand.Uint64(), 0)), began: time.Now(),
	}
	t.newInputs = t.generatedInputs
	for _, opt := range opts {
		opt(t)
	}
	if t.refusal != nil {
		return nil, t.refusal
	}
	if os.Getenv("LANESORT_KERNEL") != "" {
		return nil, errors.New("tune: LANESORT_KERNEL leaves no choice to tune; unset it")
	}
	// With a profile given, none is looked up, so a broken one can be replaced.
	return t, sortkernels.Check(sortkernels.WithProfile(t.encode(nil)))
}

func allClasses() []recipe.Class { return slices.Clone(recipe.Classes[:]) }
