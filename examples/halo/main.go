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
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/examples/internal/launch"
	"github.com/lanesort/lanesort/schedule"
)

func main() {
	var g grid
	flag.IntVar(&g.rows, "rows", 8, "the height of the grid")
	flag.IntVar(&g.cols, "cols", 12, "the width of the grid")
	steps := flag.Int("steps", 3, "the number of time steps")
	flag.Parse()
	launch.Run(func(c *comm.Comm) error { return run(c, os.Stdout, g, *steps) })
}

func run(c *comm.Comm, out io.Writer, g grid, steps int) error {
	if g.rows < 1 || g.cols < 1 || steps < 0 {
		return fmt.Errorf("cannot take %d steps on a grid of %d by %d", steps, g.rows, g.cols)
	}
	t := g.tile(c.Rank(), c.Size())
	var heat []float64
	for _, id := range t.cells() {
		heat = append(heat, float64(id*id%97))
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

// diffuse replaces each cell by the mean of its four neighbours, steps times.
func diffuse(c *comm.Comm, t tile, heat []float64, steps int) ([]float64, error) {
	s, err := dirdir.NewMap(c, t.cells(), t.halo())
	if err != nil {
		return nil, err
	}
	next, halo := make([]float64, len(heat)), make([]float64, s.Wanted())
	at := func(i, j int) float64 {
		if k, outside := t.inHalo(i, j); outside {
			return halo[k]
		}
		return heat[i*t.width+j]
	}

	for range steps {
		// The inner cells need no halo, so they are computed while it travels.
		exchange := schedule.BeginGather(s, schedule.Field[float64]{Owned: heat, Wanted: halo})
		for i := 1; i < t.height-1; i++ {
			for k := i*t.width + 1; k < (i+1)*t.width-1; k++ {
				next[k] = (heat[k-t.width] + heat[k+t.width] + heat[k-1] + heat[k+1]) / 4
			}
			exchange.Test() // lets MPI make progress
		}
		if err := exchange.End(); err != nil {
			return nil, err
		}
		for i, j := range t.rim {
			next[i*t.width+j] = (at(i-1, j) + at(i+1, j) + at(i, j-1) + at(i, j+1)) / 4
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
	s, err := dirdir.NewMap(c, t.cells(), wanted)
	if err != nil {
		return nil, err
	}
	columns := make([]float64, len(wanted))
	return columns, schedule.Gather(s, heat, columns)
}
