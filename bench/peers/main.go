//go:build peers

// Peers times lanesort beside Highway's vqsort, NumPy and slices.Sort, and
// prints each ratio beside its target. Started by mpirun, it times the
// distributed packages instead, beside Zoltan and PETSc. Make bench-peers does
// both.
//
// In each round both sides get the same fresh keys, and take turns going first.
// A row's ratio is the median over its rounds. Our results are checked.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/sortkernels"
)

// A row is one comparison.
type row struct {
	name   string
	peer   string
	target float64 // the least speed-up over the peer; 0 for none
	// start allocates the row's memory, and returns what makes a round's keys.
	start func() func(*rand.Rand) round
}

// A round holds two ways of doing the same work on the same keys.
type round struct {
	keys       int
	ours, peer func() (time.Duration, error)
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("peers: ", err)
	}
}

func run() error {
	filter := flag.String("run", "", "run only the rows whose names match this `regexp`")
	rounds := flag.Int("rounds", 9, "rounds for each row")
	seed := flag.Uint64("seed", rand.Uint64(), "seed of the keys")
	python := flag.String("python", "python3", "the Python that has NumPy")
	flag.Parse()
	selected, err := regexp.Compile(*filter)
	if err != nil {
		return err
	}
	if err := sortkernels.Check(); err != nil {
		return err
	}
	t := table{out: os.Stdout, selected: selected, rounds: *rounds, seed: *seed}
	if mpi.Launched() {
		return mpi.Run(t.onRanks)
	}

	np, err := startNumpy(*python)
	if err != nil {
		return err
	}
	defer np.stop()
	rows, err := allRows(np, flag.Args())
	if err != nil {
		return err
	}
	return t.print("NumPy "+np.version, rows)
}

// A table measures rows and prints them.
type table struct {
	out      io.Writer
	selected *regexp.Regexp
	rounds   int
	seed     uint64
}

func (t table) onRanks(c *comm.Comm) error {
	seed := []uint64{t.seed}
	if err := cmp.Or(comm.Bcast(c, 0, seed), startPetsc()); err != nil {
		return err
	}
	if t.seed = seed[0] + uint64(c.Rank()); c.Rank() > 0 {
		t.out = io.Discard
	}
	setting := fmt.Sprintf("PETSc %s, %s on %d ranks", petscVersion(), mpi.Implementation(), c.Size())
	rows := slices.Concat(sortRows(c), directoryRows(c, rand.New(rand.NewPCG(seed[0], 1))), loopRows(c))
	if err := t.print(setting, rows); err != nil {
		return err
	}
	for i, measure := range []func(*comm.Comm) (string, error){hypercubeMemory, directoryMemory} {
		if t.selected.MatchString([]string{"hypercube/memory", "newmap/memory"}[i]) {
			memory, err := measure(c)
			if err != nil {
				return err
			}
			fmt.Fprintln(t.out, memory)
		}
	}
	return stopPetsc()
}

func (t table) print(setting string, rows []row) error {
	host := cpu.Host()
	fmt.Fprintf(t.out, "%s (family %d, model %d), %s; Highway %s, %s; seed %d\n",
		host.Brand, host.Family, host.Model, cpu.Best(), vqsortVersion(), setting, t.seed)
	fmt.Fprintf(t.out, "%-46s %-12s %8s %8s %7s %7s\n", "ns an item", "peer", "ours", "peer's", "ratio", "target")
	random := rand.New(rand.NewPCG(t.seed, 0))
	for _, r := range rows {
		if t.selected.MatchString(r.name) {
			if err := r.measure(t.out, random, t.rounds); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return nil
}

func (r row) measure(out io.Writer, random *rand.Rand, rounds int) error {
	var times [2]stats.Float64Data
	var ratios stats.Float64Data
	next := r.start()
	for i := range rounds + 1 {
		round := next(random)
		var perKey [2]float64
		for turn := range 2 {
			side := (i + turn) % 2
			elapsed, err := [...]func() (time.Duration, error){round.ours, round.peer}[side]()
			if err != nil {
				return err
			}
			perKey[side] = float64(elapsed) / float64(round.keys)
		}
		if i > 0 { // the first round warms up
			times[0], times[1] = append(times[0], perKey[0]), append(times[1], perKey[1])
			ratios = append(ratios, perKey[1]/perKey[0])
		}
	}
	ratio, err := ratios.Median()
	if err != nil {
		return fmt.Errorf("no rounds: %w", err)
	}
	ours, _ := times[0].Median()
	peer, _ := times[1].Median()
	fmt.Fprintf(out, "%-46s %-12s %8.2f %8.2f %6.2fx", r.name, r.peer, ours, peer, ratio)
	if r.target > 0 {
		fmt.Fprintf(out, " %6.2fx", r.target)
	}
	if ratio < r.target {
		fmt.Fprint(out, "  missed")
	}
	fmt.Fprintln(out)
	return nil
}
