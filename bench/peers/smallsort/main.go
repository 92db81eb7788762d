//go:build peers

// Smallsort prints how many nanoseconds the ranks of an MPI job take over a number of
// short sorts. It uses only what the first release had, so that it can be built
// against that too.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/hypercube"
)

func main() {
	keys := flag.Int("keys", 1000, "keys on each rank")
	sorts := flag.Int("sorts", 1000, "sorts to time, each of other keys")
	seed := flag.Uint64("seed", 0, "seed of the keys")
	flag.Parse()
	err := mpi.Run(func(c *comm.Comm) error {
		r := rand.New(rand.NewPCG(*seed, uint64(c.Rank())))
		if _, err := timeSorts(c, r, *sorts, *keys); err != nil { // to warm up
			return err
		}
		elapsed, err := timeSorts(c, r, *sorts, *keys)
		if err == nil && c.Rank() == 0 {
			fmt.Println(elapsed.Nanoseconds())
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}

// timeSorts returns the slowest rank's time, and checks each result.
func timeSorts(c *comm.Comm, r *rand.Rand, sorts, n int) (time.Duration, error) {
	keys, elapsed := make([]uint64, n), []time.Duration{0}
	for range sorts {
		var sum uint64
		for i := range keys {
			keys[i] = r.Uint64()
			sum += keys[i]
		}
		if err := c.Barrier(); err != nil {
			return 0, err
		}
		start := time.Now()
		sorted, err := hypercube.Sort(c, keys)
		elapsed[0] += time.Since(start)
		if err != nil {
			return 0, err
		}
		if err := verify(c, sorted, n, sum); err != nil {
			return 0, err
		}
	}
	err := comm.Allreduce(c, elapsed, comm.Max)
	return elapsed[0], err
}

// verify checks a rank's result, given the number and the sum of the keys that it had.
func verify(c *comm.Comm, sorted []uint64, n int, sum uint64) error {
	wrong := errors.New("a wrong result")
	if len(sorted) != n || !slices.IsSorted(sorted) {
		return wrong
	}
	lost, lower := []uint64{sum}, []uint64{sorted[n-1]}
	for _, key := range sorted {
		lost[0] -= key
	}
	if err := errors.Join(comm.Allreduce(c, lost, comm.Sum), comm.Exscan(c, lower, comm.Max)); err != nil {
		return err
	}
	if lost[0] != 0 || lower[0] > sorted[0] {
		return wrong
	}
	return nil
}
