package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/bench"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/progress"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/measure/benchreport"
)

const benchHelp = `Measure lanesort on this machine. Run nothing else meanwhile.

Alone, it times each kernel beside the registry's choice and the standard
library. Under mpirun, or with --ranks, it times the distributed algorithms on
1, 2, 4 and so on of the ranks. Every result is verified.

A LIST is separated by commas, and replaces that part of the default cases.
With --from, it chooses among the stored rows instead. Several --from make one
table, as of jobs on different numbers of nodes.`

const benchExamples = `  lanesort bench --quick
  lanesort bench --type float64 --size 1e3,1e6 --distribution all --format go
  lanesort bench --ranks 16 --sweep 2,4,8,16 --size 100000 --plot charts
  mpirun -np 4 lanesort bench --input keys.npy --format json -o run.json
  lanesort bench --from run.json --algorithm hypercube --sweep 2,4 --plot charts
  lanesort bench --from 1-node.json --from 2-nodes.json --plot charts`

// A benchRun is the flags of lanesort bench.
type benchRun struct {
	cfg          bench.Config
	out          benchreport.Output
	ranks        rankCount
	from         []string
	showProgress bool
}

func benchCommand() *cobra.Command {
	var b benchRun
	var format string
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Measure the kernels, or the distributed algorithms on ranks",
		Long:    benchHelp,
		Example: benchExamples,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if b.out.Format, err = benchreport.ParseFormat(format); err != nil {
				return usageError(cmd, err)
			}
			if err := b.checkEveryFlagCounts(cmd.Flags().Changed("seed")); err != nil {
				return usageError(cmd, err)
			}
			if !cmd.Flags().Changed("progress") {
				b.showProgress = isTerminal(os.Stderr)
			}
			return b.ranks.run(cmd, []string{b.cfg.Input}, b.out.Path, b.runRank)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Func("algorithm", "time this `LIST`: registry, slices and kernels, or on ranks hypercube, classic, counting, dirdir, gather, scatter", appendEach(&b.cfg.Algorithms, parseName))
	flags.Func("type", "use this `LIST` of types: int8 to int64, uint8 to uint64, float32, float64; or all", appendEach(&b.cfg.Types, parseName))
	flags.Func("size", "use this `LIST` of numbers of keys, such as 1000,1e6; in weak scaling, for each rank", appendEach(&b.cfg.Sizes, parseSize))
	flags.Func("distribution", "use this `LIST` of distributions, such as uniform,zipf,sorted; or all", appendEach(&b.cfg.Distributions, parseName))
	flags.Func("payload", "use this `LIST` of payloads: none, index", appendEach(&b.cfg.Payloads, parseName))
	flags.Func("input", "sort the keys in `FILE`, in any format that sort reads", setPath(&b.cfg.Input))
	flags.Func("ranks", "time the distributed algorithms on `N` ranks inside this process", b.ranks.set)
	flags.Func("sweep", "use this `LIST` of numbers of ranks", appendEach(&b.cfg.Sweep, parseCount))
	flags.Func("scaling", "use this `LIST` of scalings: strong, weak", appendEach(&b.cfg.Scalings, parseName))
	flags.Uint64Var(&b.cfg.Seed, "seed", 0, "make the keys from seed `N`")
	flags.Func("rounds", "time each case `N` times (default: by its size)", func(text string) (err error) {
		b.cfg.Rounds, err = parseCount(text)
		return err
	})
	flags.BoolVar(&b.cfg.Quick, "quick", false, "take under 20 seconds instead of a minute or two")
	flags.Func("from", "measure nothing, but print or plot the JSON results in `FILE`; may be repeated", func(text string) error {
		b.from = append(b.from, "")
		return setPath(&b.from[len(b.from)-1])(text)
	})
	flags.StringVar(&format, "format", "table", "print as `F`: table, go (for benchstat), json or csv")
	flags.FuncP("output", "o", "write the results to `FILE` instead of standard output", setPath(&b.out.Path))
	flags.Func("plot", "draw SVG charts in the folder `DIR`", setPath(&b.out.PlotDir))
	flags.BoolVar(&b.showProgress, "progress", false, "show progress (default: if stderr is a terminal)")
	for name := range strings.FieldsSeq("input ranks seed rounds quick progress") {
		cmd.MarkFlagsMutuallyExclusive("from", name)
	}
	return cmd
}

func (b benchRun) onRanks() bool { return b.ranks != 0 || mpi.Launched() }

// checkEveryFlagCounts refuses a flag that the others leave nothing to do.
func (b benchRun) checkEveryFlagCounts(hasSeed bool) error {
	// On one core, --quick also shortens the default list of distributions.
	distributionsAreSet := b.onRanks() || len(b.cfg.Distributions) > 0 || b.cfg.Input != ""
	switch {
	case b.cfg.Quick && len(b.cfg.Sizes) > 0 && b.cfg.Rounds > 0 && distributionsAreSet:
		return errors.New("--quick has nothing to shorten, since --size and --rounds are given")
	case hasSeed && b.cfg.Input != "" && b.onRanks():
		return errors.New("--seed has no effect on ranks, which sort the keys of --input as they are")
	default:
		return nil
	}
}

// appendEach returns the setter of a flag that takes a list.
func appendEach[T any](list *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			*list = append(*list, value)
		}
		return nil
	}
}

func parseName(text string) (string, error) { return text, nil }

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("want a whole number of 1 or more")
	}
	return n, nil
}

func parseSize(text string) (int64, error) {
	if len(text) > 1 && text[0] == '0' {
		return 0, errors.New("a comma separates sizes, so write 100000 or 1e5, not 100,000")
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return 0, errors.New("want whole numbers up to 2^40, such as 1000,1e6")
	}
	return int64(x), nil
}

func (b benchRun) runRank(c *comm.Comm) error {
	onRoot := func(do func() error) error {
		if c.Rank() != 0 {
			return c.Agree(nil)
		}
		return c.Agree(do())
	}
	err := onRoot(func() error { return b.out.Prepare(append([]string{b.cfg.Input}, b.from...)...) })
	if err != nil {
		return err
	}

	var bar *progress.Bar
	if b.showProgress && c.Rank() == 0 {
		bar = progress.Start(os.Stderr)
		b.cfg.Progress = func(done, total int) { bar.Set("measuring", int64(done), int64(total)) }
	}
	var report *bench.Report
	switch {
	case len(b.from) > 0:
		err = onRoot(func() (err error) { report, err = b.load(); return err })
	case !b.onRanks():
		err = onRoot(func() (err error) { report, err = bench.Kernels(b.cfg); return err })
	default:
		report, err = bench.Distributed(c, b.cfg)
	}
	bar.Stop()
	if err != nil {
		return err
	}
	return onRoot(func() error { return b.write(report) })
}

// load joins the stored results, and keeps the rows that the flags choose.
func (b benchRun) load() (*bench.Report, error) {
	var stored []*bench.Report
	for _, path := range b.from {
		report, err := bench.Load(path)
		if err != nil {
			return nil, err
		}
		stored = append(stored, report)
	}
	report, err := benchreport.Join(stored)
	if err == nil {
		report.Rows, err = benchreport.Filter(report.Rows, benchreport.Choice{
			Algorithms: b.cfg.Algorithms, Types: b.cfg.Types, Distributions: b.cfg.Distributions,
			Payloads: b.cfg.Payloads, Scalings: b.cfg.Scalings, Sizes: b.cfg.Sizes, Sweep: b.cfg.Sweep,
		})
	}
	if err != nil {
		return nil, fmt.Errorf("results %q: %w", strings.Join(b.from, ", "), err)
	}
	return report, nil
}

func (b benchRun) write(report *bench.Report) error {
	if report.Note != "" && len(b.from) == 0 {
		say(report.Note)
	}
	if differences := benchreport.Differences(report); differences != "" {
		say(differences)
	}
	charts, err := b.out.Write(os.Stdout, report)
	switch {
	case err != nil || b.out.PlotDir == "":
	case charts == 0:
		say("drew no chart: that takes more than one size, or more than one number of ranks")
	default:
		say(fmt.Sprintf("charts drawn in %q: %d", b.out.PlotDir, charts))
	}
	return err
}
