package bench

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// The contestants that are not kernels.
const (
	registry = "registry" // whichever kernel the registry chooses
	standard = "slices"   // the standard library
)

func contestantNames() []string {
	return slices.Concat([]string{registry}, sortkernels.Kernels(), []string{standard})
}

// Kernels times each kernel on one core, beside the registry's choice and the
// standard library. By default that takes a minute or two.
func Kernels(cfg Config) (*Report, error) {
	if err := cmp.Or(sortkernels.Check(), checkKernelConfig(cfg)); err != nil {
		return nil, err
	}
	in, err := openInput(cfg)
	if err != nil {
		return nil, err
	}
	defer in.close()

	here, jobs := harness.Cluster{harness.OwnSeat()}, kernelJobs(cfg, in)
	for _, j := range jobs {
		if err := cmp.Or(in.checkLength(j), checkMemory(here, j)); err != nil {
			return nil, err
		}
	}
	report := newReport(cfg, in, here)
	for i, j := range jobs {
		cfg.progress(i, len(jobs))
		runtime.GC() // now, rather than during a timing
		rows, err := byType[j.Type].race(cfg, j, in)
		if err != nil {
			return nil, err
		}
		report.Rows = append(report.Rows, rows...)
	}
	return report, nil
}

func checkKernelConfig(cfg Config) error {
	for _, name := range cfg.Algorithms {
		if slices.Contains(algorithms, name) {
			return fmt.Errorf("%s is measured only on ranks: use mpirun or --ranks", name)
		}
	}
	if len(cfg.Scalings) > 0 || len(cfg.Sweep) > 0 {
		return errors.New("scaling is measured only on ranks: use mpirun or --ranks")
	}
	return cfg.check(contestantNames(), workloadNames())
}

func workloadNames() (names []string) {
	for _, d := range workload.All {
		names = append(names, string(d))
	}
	return names
}

// A kernelGrid is two cuts through all the cases: several types at every size,
// and one type and size in many distributions.
type kernelGrid struct {
	types         []string
	sizes         []int64
	distributions []string
	atSize        int64
}

func defaultKernelGrid(quick bool, payload string) kernelGrid {
	g := kernelGrid{[]string{"int32", "uint64", "float64"}, []int64{1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, workloadNames(), 1e6}
	if quick {
		g.sizes, g.distributions, g.atSize = g.sizes[:5], []string{"normal", "zipf", "nearly-sorted", "few-distinct"}, 1e5
	}
	if payload == indexPayload {
		// The standard library's stable sort would take most of the run.
		g.sizes, g.atSize = g.sizes[:len(g.sizes)-1], 1e5
	}
	return g
}

func kernelJobs(cfg Config, in *input) (jobs []job) {
	base := job{Ranks: 1}
	for _, payload := range choose(cfg.Payloads, payloads) {
		g, payload := defaultKernelGrid(cfg.Quick, payload), []string{payload}
		if in != nil {
			sizes := in.sizesUpTo(g.sizes, cfg.Quick)
			jobs = append(jobs, harness.Cross(base, []string{in.Type.String()}, []string{fromInput}, payload, choose(cfg.Sizes, sizes))...)
			continue
		}
		cut := func(types, distributions []string, sizes []int64) []job {
			return harness.Cross(base, chooseAmong(typeNames(), cfg.Types, types),
				chooseAmong(workloadNames(), cfg.Distributions, distributions), payload, choose(cfg.Sizes, sizes))
		}
		jobs = append(jobs, cut(g.types, []string{uniform}, g.sizes)...)
		jobs = append(jobs, cut([]string{"uint64"}, g.distributions, []int64{g.atSize})...)
	}
	return distinct(jobs)
}
