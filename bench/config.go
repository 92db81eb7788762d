package bench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/files/keyfile"
)

// A Config says what to measure. The zero Config is the default suite, and a
// list that is not empty replaces that part of it. It is an error if anything
// listed is in no case.
type Config struct {
	// Algorithms, for [Kernels], are registry, slices and the names of kernels.
	// For [Distributed] they are hypercube, classic, counting, dirdir, gather
	// and scatter.
	Algorithms []string

	Types         []string // int8 to uint64, float32 and float64; or all
	Distributions []string // such as uniform, zipf and sorted; or all
	Payloads      []string // none, and index for an int64 beside each key
	Sizes         []int64  // keys in all or, in weak scaling, on each rank

	// These two are only for [Distributed].
	Scalings []string // strong and weak
	Sweep    []int    // numbers of ranks

	// Input is a file whose keys are sorted instead of made-up ones, in any
	// format that the command reads. One of Types may say how to read it.
	Input string

	Seed   uint64 // of the made-up keys
	Rounds int    // timings in each row; 0 chooses by the size
	Quick  bool   // fewer, shorter cases and fewer rounds

	// Progress, if not nil, is called before each case, on rank 0.
	Progress func(done, total int)
}

// The limits of a Config.
const (
	minKeys   = 2
	maxKeys   = 1 << 40
	maxRounds = 10_000
)

const (
	everything = "all"

	noPayload, indexPayload = harness.NoPayload, harness.IndexPayload
	strong, weak            = harness.Strong, harness.Weak
)

// A job is one case of a suite.
type job = harness.Case

var (
	payloads = []string{noPayload, indexPayload}
	scalings = []string{strong, weak}
)

func typeNames() (names []string) {
	for _, t := range keyfile.Types() {
		names = append(names, t.String())
	}
	return names
}

// check finds what is wrong with cfg, given the names that a suite knows.
func (cfg Config) check(algorithms, distributions []string) error {
	for _, size := range cfg.Sizes {
		if size < minKeys || size > maxKeys {
			return fmt.Errorf("a size of %d keys is out of range: want %d to 2^40", size, minKeys)
		}
	}
	switch {
	case cfg.Rounds < 0 || cfg.Rounds > maxRounds:
		return fmt.Errorf("%d rounds are out of range: want 1 to %d", cfg.Rounds, maxRounds)
	case cfg.Input != "" && len(cfg.Distributions) > 0:
		return errors.New("an input file takes the place of distributions: give one or the other")
	case cfg.Input != "" && len(cfg.Types) > 1:
		return errors.New("an input file has only one type")
	}
	return cmp.Or(
		checkNames("algorithm", cfg.Algorithms, algorithms),
		checkNames("type", cfg.Types, append(typeNames(), everything)),
		checkNames("distribution", cfg.Distributions, append(distributions, everything)),
		checkNames("payload", cfg.Payloads, payloads),
		checkNames("scaling", cfg.Scalings, scalings),
	)
}

func checkNames(what string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q: want %s", what, name, strings.Join(known, ", "))
		}
	}
	return nil
}

// rounds returns how often to time something that handles that many keys. It
// does not depend on the clock, so ranks agree and runs repeat.
func (cfg Config) rounds(keys int64) int {
	switch {
	case cfg.Rounds > 0:
		return cfg.Rounds
	case cfg.Quick:
		return int(min(max(500_000/keys, 3), 10))
	default:
		return int(min(max(1_000_000/keys, 6), 15)) // benchstat wants 6
	}
}

func (cfg Config) progress(done, total int) {
	if cfg.Progress != nil {
		cfg.Progress(done, total)
	}
}

// choose returns what was asked for, without repeats, or else the defaults.
func choose[T comparable](asked, defaults []T) []T {
	if len(asked) == 0 {
		return defaults
	}
	return distinct(asked)
}

// chooseAmong is choose for a list that may ask for all.
func chooseAmong(all, asked, defaults []string) []string {
	if slices.Contains(asked, everything) {
		return all
	}
	return choose(asked, defaults)
}

func distinct[T comparable](list []T) (firsts []T) {
	seen := map[T]bool{}
	for _, v := range list {
		if !seen[v] {
			seen[v] = true
			firsts = append(firsts, v)
		}
	}
	return firsts
}
