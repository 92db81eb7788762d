// Cg solves a sparse linear system by conjugate gradients: the steady temperature of a
// square plate that is heated evenly and kept cold at its edges.
//
// The matrix starts out in blocks of rows, in an order that puts neighbours on different
// ranks. It is repartitioned once, so that each rank has a strip of the plate, and every
// product with it then needs only a few ghosts.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/datamap"
)

// maxSide keeps the number of points within 32 bits.
const maxSide = 40_000

func main() {
	side := flag.Int64("side", 101, "the number of points along each side of the plate")
	ranks := flag.Int("ranks", 4, "the number of ranks in this process; under mpirun, -np decides")
	flag.Parse()
	err := mpi.RunAnywhere(*ranks, func(c *comm.Comm) error { return run(c, os.Stdout, os.Stderr, plate{*side}) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run prints the answer to out, and what depends on the number of ranks to log.
func run(c *comm.Comm, out, log io.Writer, p plate) error {
	if p.side < 1 || p.side > maxSide {
		return fmt.Errorf("-side %d is not from 1 to %d", p.side, maxSide)
	}
	before, after, err := distribute(c, p)
	if err != nil {
		return err
	}
	x, iterations, err := solve(c, after)
	if err != nil {
		return err
	}

	ghosts := []int{len(before.rows.Ghosts(before.columns)), len(after.rows.Ghosts(after.columns))}
	temperatures := make([]float64, 2) // their sum, and the centre's
	for _, value := range x {
		temperatures[0] += value
	}
	if i, owned := after.rows.Local(p.row(p.side/2, p.side/2)); owned {
		temperatures[1] = x[i]
	}
	if err := comm.Reduce(c, 0, ghosts, comm.Sum); err != nil {
		return err
	}
	if err := comm.Reduce(c, 0, temperatures, comm.Sum); err != nil || c.Rank() != 0 {
		return err
	}
	fmt.Fprintf(log, "repartitioning took the ghosts from %d to %d; %d iterations\n", ghosts[0], ghosts[1], iterations)
	_, err = fmt.Fprintf(out, "mean temperature: %.6f\nat the centre:    %.6f\n", temperatures[0]/float64(p.points()), temperatures[1])
	return err
}

// distribute returns the caller's part of the system in blocks of rows, and in strips.
func distribute(c *comm.Comm, p plate) (before, after *system, err error) {
	blocks, err := datamap.Block(c, p.points())
	if err != nil {
		return nil, nil, err
	}
	before = p.assemble(blocks)
	to := make([]int, blocks.Len()) // a real code would ask a graph partitioner
	for i := range to {
		_, y := p.point(blocks.Global(i))
		to[i] = int(y * int64(c.Size()) / p.side)
	}
	after, err = before.repartition(c, to)
	return before, after, err
}
