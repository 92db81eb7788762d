// Particles keeps drifting particles in the order of a Morton curve, with an equal load of
// work on each rank, and each cell's particles on one. After the first step, only those that
// change rank are sent.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/hypercube"
)

func main() {
	count := flag.Uint64("particles", 400_000, "the number of particles")
	steps := flag.Int("steps", 20, "the number of time steps")
	ranks := flag.Int("ranks", 4, "the number of ranks in this process; under mpirun, -np decides")
	flag.Parse()
	err := mpi.RunAnywhere(*ranks, func(c *comm.Comm) error { return run(c, os.Stdout, os.Stderr, *count, *steps) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run prints the answer to out, and what depends on the number of ranks to log.
func run(c *comm.Comm, out, log io.Writer, count uint64, steps int) error {
	var particles []particle
	for id := uint64(c.Rank()); id < count; id += uint64(c.Size()) {
		particles = append(particles, newParticle(id))
	}
	for step := range steps {
		for i := range particles {
			particles[i].drift()
		}
		var stats hypercube.Stats
		var err error
		if particles, err = balance(c, particles, &stats); err != nil {
			return err
		}
		if err := logStep(c, log, step, particles, stats); err != nil {
			return err
		}
	}
	return printChecksum(c, out, particles)
}

// balance returns the caller's stretch of the curve.
func balance(c *comm.Comm, particles []particle, stats *hypercube.Stats) ([]particle, error) {
	keys, work := make([]uint64, len(particles)), make([]float64, len(particles))
	for i := range particles {
		keys[i], work[i] = particles[i].mortonKey(), particles[i].work()
	}
	_, particles, err := hypercube.SortWithIdx(c, keys, particles,
		hypercube.Weights(work), hypercube.KeepTies(), hypercube.WithStats(stats))
	return particles, err
}

func logStep(c *comm.Comm, log io.Writer, step int, particles []particle, stats hypercube.Stats) error {
	most := []float64{0, float64(stats.BytesSent)}
	for i := range particles {
		most[0] += particles[i].work()
	}
	if err := comm.Reduce(c, 0, most, comm.Max); err != nil || c.Rank() != 0 {
		return err
	}
	_, err := fmt.Fprintf(log, "step %d: a rank has at most %d particles and %.0f work, and sent at most %.0f bytes\n",
		step, stats.MaxLen, most[0], most[1])
	return err
}

// printChecksum prints the sum of each particle's id times the number of particles in
// earlier cells. No cell is split, so each rank knows where its cells start.
func printChecksum(c *comm.Comm, out io.Writer, particles []particle) error {
	first, sum := []uint64{uint64(len(particles))}, []uint64{0}
	if err := comm.Exscan(c, first, comm.Sum); err != nil {
		return err
	}
	cellStart := 0
	for i, p := range particles {
		if p.mortonKey() != particles[cellStart].mortonKey() {
			cellStart = i
		}
		sum[0] += p.id * (first[0] + uint64(cellStart))
	}
	if err := comm.Reduce(c, 0, sum, comm.Sum); err != nil || c.Rank() != 0 {
		return err
	}
	_, err := fmt.Fprintln(out, "checksum of the order:", sum[0])
	return err
}
