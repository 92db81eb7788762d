// Halo lets heat spread over a periodic grid that is cut into tiles, one a rank,
// and then transposes the grid and prints it.
//
// Neither exchange names a neighbour. Each rank lists the cells that it has and
// those that it wants, and dirdir works out the messages.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/schedule"
)

func main() {
	var g grid
	flag.IntVar(&g.rows, "rows", 8, "the height of the grid")
	flag.IntVar(&g.cols, "cols", 12, "the width of the grid")
	steps := flag.Int("steps", 3, "the number of time steps")
	ranks := flag.Int("ranks", 4, "the number of ranks in this process; under mpirun, -np decides")
	flag.Parse()
	err := mpi.RunAnywhere(*ranks, func(c *comm.Comm) error { return run(c, os.Stdout, g, *steps) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(c *comm.Comm, out io.Writer, g grid, steps int) error {
	if g.rows < 1 || g.cols < 1 || steps < 0 {
		return fmt.Errorf("cannot take %d steps on a grid of %d by %d", steps, g.rows, g.cols)
	}
	t := g.tile(c.Rank(), c.Size())
	own, _ := t.regions()
	heat := make([]float64, t.size())
	for i, id := range own.ids {
		heat[own.layout.At[i]] = float64(id * id % 97)
	}
	heat, err := diffuse(c, t, heat, steps)
	if err != nil {
		return err
	}
	columns, err := transpose(c, t, heat)
	if err != nil {
		return err
	}

	all, _, err := comm.Gatherv(c, 0, columns, nil)
	if err != nil || c.Rank() != 0 {
		return err
	}
	for column := range slices.Chunk(all, g.rows) {
		if _, err := fmt.Fprintf(out, "%6.2f\n", column); err != nil {
			return err
		}
	}
	return nil
}

// plan returns the schedule that fills one region of each rank from another.
func plan(c *comm.Comm, from, to region) (*schedule.Schedule, error) {
	s, err := dirdir.NewMap(c, from.ids, to.ids)
	if err != nil {
		return nil, err
	}
	return s.Rearranged(from.layout, to.layout)
}

// diffuse replaces each cell by the mean of its four neighbours, steps times.
func diffuse(c *comm.Comm, t tile, heat []float64, steps int) ([]float64, error) {
	own, halo := t.regions()
	s, err := plan(c, own, halo)
	if err != nil {
		return nil, err
	}
	next := make([]float64, len(heat))
	update := func(i, j int) {
		k := t.at(i, j)
		next[k] = (heat[k-t.stride()] + heat[k+t.stride()] + heat[k-1] + heat[k+1]) / 4
	}

	for range steps {
		// The inner cells need no halo, so they are computed while it travels.
		exchange := schedule.BeginGather(s, schedule.Field[float64]{Owned: heat, Wanted: heat})
		for i := 1; i < t.height-1; i++ {
			for j := 1; j < t.width-1; j++ {
				update(i, j)
			}
			exchange.Test() // lets MPI make progress
		}
		if err := exchange.End(); err != nil {
			return nil, err
		}
		for i, j := range t.rim {
			update(i, j)
		}
		heat, next = next, heat
	}
	return heat, nil
}

// transpose gives each rank whole columns of the grid, one after another.
func transpose(c *comm.Comm, t tile, heat []float64) ([]float64, error) {
	var wanted []int64
	first, n := share(t.cols, c.Rank(), c.Size())
	for col := first; col < first+n; col++ {
		for row := range t.rows {
			wanted = append(wanted, t.id(row, col))
		}
	}
	own, _ := t.regions()
	s, err := plan(c, own, region{ids: wanted})
	if err != nil {
		return nil, err
	}
	columns := make([]float64, len(wanted))
	return columns, schedule.Gather(s, heat, columns)
}
