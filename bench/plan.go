package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

// The distributed algorithms.
const (
	exact     = "hypercube"
	classic   = "classic"
	counting  = "counting"
	directory = "dirdir"
	gather    = "gather"
	scatter   = "scatter"
)

var algorithms = []string{exact, classic, counting, directory, gather, scatter}

func isExchange(algorithm string) bool {
	return algorithm == directory || algorithm == gather || algorithm == scatter
}

const (
	uniform    = string(workload.Uniform)
	range1000  = string(workload.Range1000)
	neighbours = "neighbours" // ids as in a mesh
)

// narrow lists the distributions that the counting sort takes in any integer type.
var narrow = []string{range1000, string(workload.AllEqual), "halving-duplicates", "random-duplicates"}

// hardInputs are the inputs that break distributed sorts, but for those that a
// workload covers and those that have no size.
var hardInputs, hardNames = func() (inputs map[string]sortcases.Input, names []string) {
	inputs = map[string]sortcases.Input{}
	for _, in := range sortcases.All {
		name := strings.ReplaceAll(in.Name, " ", "-")
		switch name {
		case "uniform", "zero", "fewer-keys-than-ranks", "no-keys":
			continue
		case "sorted", "reversed":
			name = "globally-" + name
		}
		inputs[name], names = in, append(names, name)
	}
	return inputs, names
}()

func distributedNames() []string {
	return slices.Concat(workloadNames(), hardNames, []string{neighbours})
}

func checkDistributedConfig(cfg Config, ranks int) error {
	for _, name := range cfg.Algorithms {
		if slices.Contains(contestantNames(), name) {
			return fmt.Errorf("%s is measured only on one core: run without mpirun and --ranks", name)
		}
	}
	for _, n := range cfg.Sweep {
		if n < 1 || n > ranks {
			return fmt.Errorf("cannot sweep to %d ranks: want 1 to the %d that were started", n, ranks)
		}
	}
	return cfg.check(algorithms, distributedNames())
}

// distributedJobs lists the jobs for up to that many ranks, in the order of the report.
func distributedJobs(cfg Config, in *input, ranks int) ([]job, error) {
	all := candidates(cfg, in, choose(cfg.Sweep, doublings(ranks)))
	obstacle := func(j job) error { return obstacleTo(j, in) }
	err := cmp.Or(
		checkMatched(all, obstacle, cfg.Algorithms, func(j job) string { return j.Algorithm }),
		checkMatched(all, obstacle, cfg.Types, func(j job) string { return j.Type }),
		checkMatched(all, obstacle, cfg.Distributions, func(j job) string { return j.Distribution }),
		checkMatched(all, obstacle, cfg.Payloads, func(j job) string { return j.Payload }),
		checkMatched(all, obstacle, cfg.Sweep, func(j job) int { return j.Ranks }),
	)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(j job) bool { return obstacle(j) != nil }), nil
}

// checkMatched explains the first of the values asked for that is the field only
// of jobs that cannot run.
func checkMatched[T comparable](jobs []job, obstacle func(job) error, asked []T, field func(job) T) error {
	for _, value := range asked {
		having := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return field(j) != value })
		if len(having) > 0 && !slices.ContainsFunc(having, func(j job) bool { return obstacle(j) == nil }) {
			return fmt.Errorf("no case matches the filters: for %v, %w", having[0], obstacle(having[0]))
		}
	}
	return nil
}

// doublings returns the powers of two below n, and n.
func doublings(n int) (list []int) {
	for p := 1; p < n; p *= 2 {
		list = append(list, p)
	}
	return append(list, n)
}

// candidates lists every combination that cfg asks for, whether or not it can run.
func candidates(cfg Config, in *input, sweep []int) (jobs []job) {
	defaultScalings := scalings
	if len(cfg.Sizes) > 0 || in != nil {
		defaultScalings = []string{strong} // a size is not multiplied unasked
	}
	for _, scaling := range choose(cfg.Scalings, defaultScalings) {
		for _, algorithm := range choose(cfg.Algorithms, algorithms) {
			sizes := choose(cfg.Sizes, defaultSizes(cfg.Quick, algorithm, scaling, in, slices.Max(sweep)))
			types, distributions := []string{"uint64"}, []string{uniform, range1000}
			switch {
			case in != nil:
				types, distributions = []string{in.Type.String()}, []string{fromInput}
			case isExchange(algorithm):
				types, distributions = []string{"int64"}, []string{uniform, neighbours}
			}
			for _, j := range harness.Cross(job{Algorithm: algorithm, Scaling: scaling},
				chooseAmong(typeNames(), cfg.Types, types),
				chooseAmong(distributedNames(), cfg.Distributions, distributions),
				choose(cfg.Payloads, payloads), sizes) {
				for _, j.Ranks = range sweep {
					jobs = append(jobs, j)
				}
			}
		}
	}
	return jobs
}

func defaultSizes(quick bool, algorithm, scaling string, in *input, mostRanks int) []int64 {
	switch {
	case in != nil:
		keys := in.Len
		if quick {
			keys = min(keys, 1e6)
		}
		if scaling == weak {
			keys = max(keys/int64(mostRanks), 1)
		}
		return []int64{keys}
	case scaling == weak && quick:
		return []int64{1e4}
	case scaling == weak:
		return []int64{1e5}
	case quick:
		return []int64{1e4, 1e5, 5e5}
	case isExchange(algorithm): // an id takes ten times the memory of a key
		return []int64{1e4, 1e5, 1e6}
	default:
		return []int64{1e4, 1e5, 1e6, 1e7}
	}
}

// obstacleTo says why a distributed job cannot run, or is nil if it can.
func obstacleTo(j job, in *input) error {
	_, hard := hardInputs[j.Distribution]
	switch {
	case isExchange(j.Algorithm):
		return obstacleToExchange(j)
	case j.Distribution == neighbours:
		return errors.New("that distribution is only for dirdir, gather and scatter")
	case hard && j.Type != "uint64":
		return errors.New("that distribution is only of uint64")
	case j.Algorithm == classic && bits.OnesCount(uint(j.Ranks)) != 1:
		return errors.New("the ranks must be a power of two")
	case j.Algorithm == classic && j.Carries():
		return errors.New("there can be no payload")
	case j.Algorithm != counting:
		return nil
	case byType[j.Type].isNarrow == nil:
		return errors.New("the keys must be integers")
	case in != nil && in.wide:
		return errors.New("the keys must lie within a range of 2^24 values")
	case in == nil && byType[j.Type].size > 2 && !slices.Contains(narrow, j.Distribution):
		return errors.New("keys of over 16 bits must be from " + strings.Join(narrow, ", "))
	default:
		return nil
	}
}

func obstacleToExchange(j job) error {
	switch {
	case j.Distribution != uniform && j.Distribution != neighbours:
		return errors.New("the distribution must be uniform or neighbours")
	case j.Type != "int64":
		return errors.New("the type must be int64")
	case j.Carries():
		return errors.New("there can be no payload")
	default:
		return nil
	}
}
