// Loops runs two loops that index a distributed array through another:
//
//	y[i] = -x[index[i]]
//	x[index[i]] += y[i]
//
// and prints the sums of x and y. One schedule serves both.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/schedule"
)

func main() {
	n := flag.Int64("n", 1000, "the length of the arrays")
	ranks := flag.Int("ranks", 4, "the number of ranks in this process; under mpirun, -np decides")
	flag.Parse()
	err := mpi.RunAnywhere(*ranks, func(c *comm.Comm) error { return run(c, os.Stdout, *n) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(c *comm.Comm, out io.Writer, n int64) error {
	m, err := datamap.Block(c, n)
	if err != nil {
		return err
	}
	x, y, err := loops(m)
	if err != nil {
		return err
	}
	sums := make([]float64, 2)
	for i := range m.Len() {
		sums[0] += x[i]
		sums[1] += y[i]
	}
	if err := comm.Reduce(c, 0, sums, comm.Sum); err != nil || c.Rank() != 0 {
		return err
	}
	_, err = fmt.Fprintf(out, "sum of x: %.0f\nsum of y: %.0f\n", sums[0], sums[1])
	return err
}

// loops starts from x[i] = i, and returns the caller's parts of x and y.
func loops(m *datamap.Map) (x, y []float64, err error) {
	index := make([]int64, m.Len())
	for i := range index {
		global := m.Global(i)
		index[i] = (global*global + 1) % m.GlobalLen() // scattered, and with repeats
	}
	locals, s, err := m.Localize(index)
	if err != nil {
		return nil, nil, err
	}

	// The ghosts stand in for the elements of other ranks, so that the loops
	// need not tell the two apart.
	x, y = make([]float64, m.Len()+s.Wanted()), make([]float64, m.Len())
	owned, ghosts := x[:m.Len()], x[m.Len():]
	for i := range owned {
		owned[i] = float64(m.Global(i))
	}

	if err := schedule.Gather(s, owned, ghosts); err != nil {
		return nil, nil, err
	}
	for i, j := range locals {
		y[i] = -x[j]
	}

	clear(ghosts) // from here they hold contributions, not copies
	for i, j := range locals {
		x[j] += y[i]
	}
	return owned, y, schedule.Scatter(s, ghosts, owned, comm.Sum)
}
