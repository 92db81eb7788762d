// Tour sorts numbers, strings and a table, checks each result against the standard
// library's, and prints the speed of both.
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

	"github.com/lanesort/lanesort/sortkernels"
)

// repeats are needed because the first run also pays for scratch memory that later ones reuse.
const repeats = 3

func main() {
	log.SetFlags(0)
	if err := tour(os.Stdout, 1_000_000); err != nil {
		log.Fatal(err)
	}
}

func tour(w io.Writer, n int) error {
	if err := sortkernels.Check(); err != nil {
		return err
	}
	fmt.Fprintf(w, "Sorting %d random items with the kernel %s (best of %d runs).\n\n", n, sortkernels.Explain[uint64](n, false).Kernel, repeats)
	fmt.Fprintf(w, "%-26s  %9s  %16s  %8s\n", "items", "lanesort", "standard library", "speed-up")
	random := rand.New(rand.NewPCG(1, 2))
	err := errors.Join(
		numbers(w, generate(n, random.Uint64)),
		numbers(w, generate(n, random.Uint32)),
		numbers(w, generate(n, random.NormFloat64)),
		urls(w, n, random),
		table(w, n, random),
	)
	if err == nil {
		fmt.Fprintln(w, "\nEvery result equals that of slices.Sort or slices.SortFunc.")
	}
	return err
}

func generate[E any](n int, next func() E) []E {
	items := make([]E, n)
	for i := range items {
		items[i] = next()
	}
	return items
}

// A way sorts items, and returns them in one or more parts.
type way[E any] struct {
	name string
	sort func(items []E) ([][]E, error)
}

func inPlace[E any](name string, sort func([]E)) way[E] {
	return way[E]{name, func(items []E) ([][]E, error) {
		sort(items)
		return [][]E{items}, nil
	}}
}

// compare prints a row for each way to sort items.
func compare[E comparable](w io.Writer, items []E, standard func([]E), ways ...way[E]) error {
	want := slices.Clone(items)
	start := time.Now()
	standard(want)
	baseline := time.Since(start).Seconds()

	for _, way := range ways {
		var times []time.Duration
		for range repeats {
			input := slices.Clone(items)
			start := time.Now()
			parts, err := way.sort(input)
			times = append(times, time.Since(start))
			if err != nil {
				return err
			}
			if !slices.Equal(slices.Concat(parts...), want) {
				return fmt.Errorf("%s: the result differs from the standard library's", way.name)
			}
		}
		best := slices.Min(times).Seconds()
		fmt.Fprintf(w, "%-26s  %6.1f ms  %13.1f ms  %7.1fx\n", way.name, 1e3*best, 1e3*baseline, baseline/best)
	}
	return nil
}
