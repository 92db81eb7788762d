package main

import (
	"fmt"
	"io"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/examples/internal/launchtest"
)

func serial(n int) (x, y []float64, output string) {
	x, y = make([]float64, n), make([]float64, n)
	for i := range n {
		x[i] = float64(i)
	}
	for i := range n {
		y[i] = -x[(i*i+1)%n]
	}
	for i := range n {
		x[(i*i+1)%n] += y[i]
	}
	var sumX, sumY int
	for i := range n {
		sumX, sumY = sumX+int(x[i]), sumY+int(y[i])
	}
	return x, y, fmt.Sprintf("sum of x: %d\nsum of y: %d\n", sumX, sumY)
}

func TestSums(t *testing.T) {
	for _, n := range []int{0, 1, 5, 1000} {
		_, _, want := serial(n)
		launchtest.InProcess(t, want, func(c *comm.Comm, out io.Writer) error { return run(c, out, int64(n)) })
	}
}

// The sums would not show a contribution that went to the wrong element.
func TestElements(t *testing.T) {
	const n = 100
	wantX, wantY, _ := serial(n)
	err := local.Run(7, func(c *comm.Comm) error {
		m, err := datamap.Block(c, n)
		if err != nil {
			return err
		}
		x, y, err := loops(m)
		if err != nil {
			return err
		}
		for i := range m.Len() {
			if g := m.Global(i); x[i] != wantX[g] || y[i] != wantY[g] {
				return fmt.Errorf("x and y at %d are %v and %v, want %v and %v", g, x[i], y[i], wantX[g], wantY[g])
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestUnderMPI(t *testing.T) {
	_, _, want := serial(1001)
	launchtest.UnderMPI(t, want, "-n", "1001")
}
