package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/examples/internal/launchtest"
)

func serial(rows, cols, steps int) string {
	heat := make([]float64, rows*cols)
	for id := range heat {
		heat[id] = float64(id * id % 97)
	}
	for range steps {
		old := slices.Clone(heat)
		at := func(i, j int) float64 { return old[(i+rows)%rows*cols+(j+cols)%cols] }
		for id := range heat {
			i, j := id/cols, id%cols
			heat[id] = (at(i-1, j) + at(i+1, j) + at(i, j-1) + at(i, j+1)) / 4
		}
	}
	var out strings.Builder
	for j := range cols {
		column := make([]float64, rows)
		for i := range column {
			column[i] = heat[i*cols+j]
		}
		fmt.Fprintf(&out, "%6.2f\n", column)
	}
	return out.String()
}

func TestInProcess(t *testing.T) {
	for _, g := range []grid{{1, 1}, {2, 7}, {7, 2}, {13, 20}} {
		launchtest.InProcess(t, serial(g.rows, g.cols, 3), func(c *comm.Comm, out io.Writer) error { return run(c, out, g, 3) })
	}
}

func TestEmptyGrid(t *testing.T) {
	err := local.Run(2, func(c *comm.Comm) error { return run(c, io.Discard, grid{0, 5}, 1) })
	if !strings.Contains(fmt.Sprint(err), "a grid of 0 by 5") {
		t.Errorf("got %v, want an error that names the size", err)
	}
}

func TestUnderMPI(t *testing.T) {
	launchtest.UnderMPI(t, serial(9, 14, 4), "-rows", "9", "-cols", "14", "-steps", "4")
}
