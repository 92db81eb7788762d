//go:build peers

// Peers times lanesort beside Highway's vqsort, NumPy, the standard library, engines
// that sort strings and tables, and whole programs. Started by mpirun, it times the
// distributed packages instead, beside Zoltan and PETSc. Make bench-peers does both.
//
// By default it measures the contests that docs/performance.md shows; -run chooses from
// all that there are. It prints and stores a report like any of package bench.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/bench/internal/page"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/sortkernels"
)

// options are the flags.
type options struct {
	pattern  *regexp.Regexp
	anywhere bool     // whether the pattern chooses from all contests, and not only the page's
	shown    []string // the contests of the page
	results  string
	listOnly bool
	rounds   int // 0 for the default
	seed     uint64

	python, enginesPython, arrowGo, corpus string
}

func main() {
	log.SetFlags(0)
	o := options{pattern: regexp.MustCompile("")}
	setPattern := func(anywhere bool) func(string) error {
		return func(text string) (err error) {
			o.anywhere = anywhere
			o.pattern, err = regexp.Compile(text)
			return err
		}
	}
	flag.Func("only", "measure those of the page's contests whose names match this `regexp`", setPattern(false))
	flag.Func("run", "measure all contests whose names match this `regexp`", setPattern(true))
	pagePath := flag.String("page", "docs/performance.md", "the `page` whose contests are the default")
	flag.StringVar(&o.results, "results", ".cache/results", "the `folder` in which to store the report")
	flag.BoolVar(&o.listOnly, "list", false, "print the contests' names, and measure nothing")
	flag.IntVar(&o.rounds, "rounds", 0, "rounds for each contest; by default 3 to 9, the more for quick ones")
	flag.Uint64Var(&o.seed, "seed", 0, "seed of the keys")
	flag.StringVar(&o.python, "python", "python3", "the Python that has NumPy")
	flag.StringVar(&o.enginesPython, "engines-python", "python3", "the Python that has polars, DuckDB, pyarrow and StringZilla")
	flag.StringVar(&o.arrowGo, "arrow-go", "bin/timesort", "the `program` built from examples/arrow/timesort")
	flag.StringVar(&o.corpus, "corpus", ".cache/corpus", "the `folder` that make corpus filled")
	flag.Parse()

	if err := o.start(*pagePath); err != nil {
		log.Fatal("peers: ", err)
	}
}

func (o options) start(pagePath string) error {
	if o.rounds < 0 {
		return fmt.Errorf("-rounds %d is negative", o.rounds)
	}
	if err := sortkernels.Check(); err != nil {
		return err
	}
	if !o.anywhere {
		p, err := page.Read(pagePath)
		if err != nil {
			return err
		}
		o.shown = p.Contests()
	}
	if mpi.Launched() {
		return mpi.Run(o.onRanks)
	}
	return o.inOneProcess()
}

func (o options) inOneProcess() error {
	corpus, corpusErr := readCorpus(o.corpus)
	files, filesErr := readColumns(flag.Args())
	if err := errors.Join(corpusErr, filesErr); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "lanesort-peers-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	np, e := newNumpy(dir, o.python), newEngines(dir, o.enginesPython, o.arrowGo)
	defer np.stop()
	defer e.stop()

	all := slices.Concat(
		columnComparisons("corpus", corpus), columnComparisons("files", files), gridComparisons(np),
		stringComparisons(e), tableComparisons(e), []comparison{{name: "bytes16/uniform/1e6", start: bytes16Contest}},
		slicesComparisons(), segmentComparisons(o.corpus),
		newCommands(dir, o.python, o.enginesPython).comparisons())
	// Those on ranks are only named here, so that one process can vouch for the whole choice.
	if err := o.checkChoice(slices.Concat(all, rankComparisons(nil, o.seed))); err != nil {
		return err
	}
	alone := team{seats: harness.Cluster{harness.OwnSeat()}, size: 1}
	return o.run(alone, all, func() []string { return slices.Concat(np.versions(), e.versions()) })
}

func (o options) onRanks(c *comm.Comm) error {
	seats, _, err := comm.Gatherv(c, 0, []harness.Seat{harness.OwnSeat()}, nil)
	if err != nil {
		return err
	}
	if err := startPetsc(); err != nil {
		return err
	}
	versions := func() []string { return []string{"PETSc " + petscVersion()} }
	if err := o.run(team{seats, c.Rank(), c.Size()}, rankComparisons(c, o.seed), versions); err != nil {
		return err
	}
	return stopPetsc()
}
