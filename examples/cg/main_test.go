package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/examples/internal/launchtest"
)

// serial relaxes the plate point by point, with no matrix. Its grid has a cold rim.
func serial(side int) (grid [][]float64, output string) {
	for range side + 2 {
		grid = append(grid, make([]float64, side+2))
	}
	heat, sum := 1/float64((side+1)*(side+1)), 0.0
	for range 10 * (side + 1) * (side + 1) { // the error shrinks by e^-98
		sum = 0
		for y := 1; y <= side; y++ {
			for x := 1; x <= side; x++ {
				grid[y][x] = (heat + grid[y][x-1] + grid[y][x+1] + grid[y-1][x] + grid[y+1][x]) / 4
				sum += grid[y][x]
			}
		}
	}
	return grid, fmt.Sprintf("mean temperature: %.6f\nat the centre:    %.6f\n", sum/float64(side*side), grid[1+side/2][1+side/2])
}

func TestOutput(t *testing.T) {
	for _, side := range []int{1, 2, 9} {
		_, want := serial(side)
		launchtest.InProcess(t, want, func(c *comm.Comm, out io.Writer) error { return run(c, out, io.Discard, plate{int64(side)}) })
	}
}

func TestEveryPoint(t *testing.T) {
	const side = 20
	p := plate{side}
	want, _ := serial(side)
	err := local.Run(3, func(c *comm.Comm) error {
		_, s, err := distribute(c, p)
		if err != nil {
			return err
		}
		got, _, err := solve(c, s)
		for i, value := range got {
			if x, y := p.point(s.rows.Global(i)); !(math.Abs(value-want[1+y][1+x]) < 1e-9) {
				return fmt.Errorf("(%d, %d) has %v, want %v", x, y, value, want[1+y][1+x])
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestRepartitioningLeavesOnlyTheBordersAsGhosts(t *testing.T) {
	var log strings.Builder
	err := local.Run(2, func(c *comm.Comm) error { return run(c, io.Discard, &log, plate{21}) })
	if want := fmt.Sprintf("from %d to %d;", 21*21, 2*21); err != nil || !strings.Contains(log.String(), want) {
		t.Errorf("got %q and %v, want %q", &log, err, want)
	}
}

func TestUnderMPI(t *testing.T) {
	_, want := serial(21)
	launchtest.UnderMPI(t, want, "-side", "21")
}
