// Tour sorts some millions of keys on one core and on in-process ranks, checks
// each result against slices.Sort, and prints the speed of both.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/sortkernels"
)

const (
	ranks   = 4
	repeats = 3 // the first run also pays for scratch memory that later ones reuse
)

func main() {
	log.SetFlags(0)
	if err := tour(os.Stdout, 4_000_000); err != nil {
		log.Fatal(err)
	}
}

func tour(w io.Writer, n int) error {
	if err := sortkernels.Check(); err != nil {
		return err
	}
	fmt.Fprintf(w, "Sorting %d random keys (lanesort: best of %d runs).\n\n", n, repeats)
	fmt.Fprintf(w, "%-8s  %-9s  %-14s  %9s  %11s  %8s\n", "type", "where", "kernel", "lanesort", "slices.Sort", "speed-up")
	random := rand.New(rand.NewPCG(1, 2))
	err := errors.Join(
		compare(w, generate(n, random.Uint64)),
		compare(w, generate(n, random.Uint32)),
		compare(w, generate(n, random.NormFloat64)),
	)
	if err == nil {
		fmt.Fprintln(w, "\nEvery result equals that of slices.Sort.")
	}
	return err
}

func generate[K sortkernels.Key](n int, next func() K) []K {
	keys := make([]K, n)
	for i := range keys {
		keys[i] = next()
	}
	return keys
}

// compare prints a row for each way to sort keys.
func compare[K sortkernels.Key](w io.Writer, keys []K) error {
	want := slices.Clone(keys)
	start := time.Now()
	slices.Sort(want)
	baseline := time.Since(start)

	for _, way := range []struct {
		where string
		share int // keys in one local sort
		sort  func([]K) ([][]K, error)
	}{
		{"one core", len(keys), func(keys []K) ([][]K, error) {
			sortkernels.Sort(keys)
			return [][]K{keys}, nil
		}},
		{fmt.Sprint(ranks, " ranks"), len(keys) / ranks, onRanks[K]},
	} {
		var times []time.Duration
		for range repeats {
			input := slices.Clone(keys)
			start := time.Now()
			parts, err := way.sort(input)
			times = append(times, time.Since(start))
			if err != nil {
				return err
			}
			if !slices.Equal(slices.Concat(parts...), want) {
				return fmt.Errorf("%T on %s: the result differs from that of slices.Sort", keys, way.where)
			}
		}
		best := slices.Min(times).Seconds()
		fmt.Fprintf(w, "%-8T  %-9s  %-14s  %6.1f ms  %8.1f ms  %7.1fx\n", K(0), way.where,
			sortkernels.Explain[K](way.share, false).Kernel, 1e3*best, 1e3*baseline.Seconds(), baseline.Seconds()/best)
	}
	return nil
}

// onRanks gives each rank a share of keys, and returns what each holds
// afterwards. With mpi.Run in place of local.Run the ranks would be processes.
func onRanks[K sortkernels.Key](keys []K) ([][]K, error) {
	parts := make([][]K, ranks)
	err := local.Run(ranks, func(c *comm.Comm) (err error) {
		from, to := len(keys)*c.Rank()/ranks, len(keys)*(c.Rank()+1)/ranks
		parts[c.Rank()], err = hypercube.Sort(c, keys[from:to:to])
		return err
	})
	return parts, err
}
