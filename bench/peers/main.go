//go:build peers

// Peers times lanesort beside Highway's vqsort, NumPy, the standard library and
// engines that sort strings and tables, and prints each ratio beside its target.
// Started by mpirun, it times the distributed packages instead, beside Zoltan and
// PETSc. Make bench-peers does both.
//
// A single-core row is named WORK/TYPE/DISTRIBUTION/SIZE, as in
// sort/uint64/uniform/1e6, or WORK/INPUT/SIZE, as in strings/words/1e6. A row of
// real keys is named corpus/WORK/COLUMN/LENGTH. The default is a selection that reaches
// every target; -run chooses from all the rows that there are.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	machine "github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// Unless -rounds says otherwise, a row gets usualRounds. A single-core row that
// has taken rowTime stops sooner, though not before leastRounds: the fewest whose
// median survives two that were interrupted.
const (
	usualRounds = 9
	leastRounds = 5
	rowTime     = 500 * time.Millisecond
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("peers: ", err)
	}
}

func run() error {
	filter := flag.String("run", "", "run the rows whose names match this `regexp`, instead of the default ones")
	list := flag.Bool("list", false, "print the rows' names, and measure nothing")
	rounds := flag.Int("rounds", 0, "rounds for each row; by default 9, or as few as 5 if they are slow")
	seed := flag.Uint64("seed", rand.Uint64(), "seed of the keys")
	python := flag.String("python", "python3", "the Python that has NumPy")
	enginesPython := flag.String("engines-python", "python3", "the Python that has polars, DuckDB, pyarrow and StringZilla")
	arrowGo := flag.String("arrow-go", "bin/timesort", "the `program` built from examples/arrow/timesort")
	mpirun := flag.String("mpirun", "mpirun.openmpi", "the `launcher` of the Open MPI that the tag mpi builds against")
	corpus := flag.String("corpus", ".cache/corpus", "the `folder` that make corpus filled")
	flag.Parse()
	selected, err := regexp.Compile(*filter)
	if err != nil {
		return err
	}
	if *rounds < 0 {
		return fmt.Errorf("-rounds %d is negative", *rounds)
	}
	if err := sortkernels.Check(); err != nil {
		return err
	}
	t := table{out: os.Stdout, selected: selected, listOnly: *list, rounds: *rounds, seed: *seed}
	realColumns, err := readCorpus(*corpus)
	if err != nil {
		return err
	}
	if mpi.Launched() {
		return mpi.Run(func(c *comm.Comm) error { return t.onRanks(c, realColumns) })
	}

	np, err := newNumpy(*python)
	if err != nil {
		return err
	}
	defer np.stop()
	e, err := newEngines(*enginesPython, *arrowGo)
	if err != nil {
		return err
	}
	defer e.stop()
	builds, err := newPool()
	if err != nil {
		return err
	}
	defer builds.stop()
	commands, err := newCommands(*python, *enginesPython)
	if err != nil {
		return err
	}
	defer commands.stop()
	userColumns, err := readColumns(flag.Args())
	if err != nil {
		return err
	}
	realRows, userRows := columnRows("corpus", realColumns), columnRows("files", userColumns)
	rows := slices.Concat(realRows, gridRows(np), stringRows(e), slicesRows(), tableRows(e), []row{bytes16Row}, topRows(), []row{releaseRow(*mpirun, builds)}, commands.rows(), userRows)
	rows = slices.Concat(rows, uniqueRows(), mergeRows(), segmentRows(*corpus))
	if err := t.print(runtime.Version(), rows); err != nil {
		return err
	}
	commands.printPeaks(t.out)
	// Only now is it known which of them the rows needed.
	if versions := slices.Concat(np.versions(), e.versions()); len(versions) > 0 {
		fmt.Fprintln(t.out, "Beside", strings.Join(versions, ", "))
	}
	return nil
}

// A table measures rows and prints them.
type table struct {
	out      io.Writer
	selected *regexp.Regexp
	listOnly bool
	rounds   int // 0 for the default
	seed     uint64
}

func (t table) onRanks(c *comm.Comm, corpus []column) error {
	seed := []uint64{t.seed}
	if err := cmp.Or(comm.Bcast(c, 0, seed), startPetsc()); err != nil {
		return err
	}
	t.rounds = cmp.Or(t.rounds, usualRounds) // ranks must not go by their own clocks
	if t.seed = seed[0] + uint64(c.Rank()); c.Rank() > 0 {
		t.out = io.Discard
	}
	setting := fmt.Sprintf("PETSc %s, %s on %d ranks", petscVersion(), mpi.Implementation(), c.Size())
	rows := slices.Concat(sortRows(c, corpus), directoryRows(c, rand.New(rand.NewPCG(seed[0], 1))), loopRows(c))
	if err := t.print(setting, rows); err != nil {
		return err
	}
	for _, memory := range []struct {
		name    string
		measure func(*comm.Comm) (string, error)
	}{{"hypercube/memory", hypercubeMemory}, {"newmap/memory", directoryMemory}} {
		if !t.selected.MatchString(memory.name) {
			continue
		}
		line := memory.name
		if !t.listOnly {
			var err error
			if line, err = memory.measure(c); err != nil {
				return err
			}
		}
		fmt.Fprintln(t.out, line)
	}
	return stopPetsc()
}

func (t table) skips(r row) bool {
	if t.selected.String() == "" {
		return r.isExtra
	}
	return !t.selected.MatchString(r.name)
}

func (t table) print(setting string, rows []row) error {
	rows = slices.DeleteFunc(rows, t.skips)
	if t.listOnly {
		for _, r := range rows {
			fmt.Fprintln(t.out, r.name)
		}
		return nil
	}
	host := machine.Host()
	fmt.Fprintf(t.out, "%s (family %d, model %d), %s; Highway %s, %s; seed %d\n",
		host.Brand, host.Family, host.Model, machine.Best(), vqsortVersion(), setting, t.seed)
	fmt.Fprintln(t.out, columnHeads)
	missed, ratios := 0, 0
	report := func(name string, v verdict) {
		target := v.target.on(host.Vendor)
		ratios++
		if v.misses(target) {
			missed++
		}
		fmt.Fprintln(t.out, v.line(name, target))
	}
	var means []mean
	members := map[mean][]outcome{}
	for _, r := range rows {
		outcomes, err := t.measure(r)
		if errors.Is(err, workload.ErrNoText) || errors.Is(err, errUnavailable) {
			fmt.Fprintf(t.out, "%s is SKIPPED: %v\n", r.name, err)
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		for _, v := range r.verdicts(outcomes) {
			report(r.name, v)
		}
		if r.mean.name != "" {
			if members[r.mean] == nil {
				means = append(means, r.mean)
			}
			members[r.mean] = append(members[r.mean], outcomes[0])
		}
	}
	for _, m := range means {
		report(m.name, verdict{meanOutcome(members[m]), m.target})
	}
	fmt.Fprintf(t.out, "%d of %d ratios missed their targets\n", missed, ratios)
	return nil
}

func (t table) measure(r row) ([]outcome, error) {
	// Each row starts from the seed, so that its keys do not depend on which others run.
	c, err := r.start(rand.New(rand.NewPCG(t.seed, 0)))
	if err != nil {
		return nil, err
	}
	runtime.GC() // now, rather than during a timing
	if t.rounds > 0 {
		return c.measure(race.Schedule{Rounds: t.rounds})
	}
	return c.measure(race.Schedule{Rounds: leastRounds, MaxRounds: usualRounds, Deadline: time.Now().Add(rowTime)})
}
