package main

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/schedule"
)

// tolerance is the norm of the last residual, over that of the first.
const tolerance = 1e-10

// solve returns the caller's part of x, by conjugate gradients. The matrix must be
// symmetric and positive definite.
func solve(c *comm.Comm, s *system) (x []float64, iterations int, err error) {
	locals, halo, err := s.rows.Localize(s.columns)
	if err != nil {
		return nil, 0, err
	}
	n := s.rows.Len()
	extended := make([]float64, n+halo.Wanted())
	direction, ghosts := extended[:n], extended[n:]
	x, residual, product := make([]float64, n), slices.Clone(s.rhs), make([]float64, n)
	copy(direction, residual)
	square, err := dot(c, residual, residual)
	if err != nil {
		return nil, 0, err
	}

	// All ranks get the same bits from a reduction, so they all stop together.
	for goal := square * tolerance * tolerance; square > goal; iterations++ {
		// Without rounding, it would end within one iteration for each row.
		if int64(iterations) > 2*s.rows.GlobalLen() {
			return nil, 0, fmt.Errorf("no convergence in %d iterations", iterations)
		}
		if err := schedule.Gather(halo, direction, ghosts); err != nil {
			return nil, 0, err
		}
		s.multiply(product, locals, extended)
		curvature, err := dot(c, direction, product)
		if err != nil {
			return nil, 0, err
		}
		step, previous := square/curvature, square
		for i := range x {
			x[i] += step * direction[i]
			residual[i] -= step * product[i]
		}
		if square, err = dot(c, residual, residual); err != nil {
			return nil, 0, err
		}
		for i := range direction {
			direction[i] = residual[i] + square/previous*direction[i]
		}
	}
	return x, iterations, nil
}

// multiply sets product to A v, given the place in v of each entry's column.
func (s *system) multiply(product []float64, locals []int, v []float64) {
	for row := range product {
		var sum float64
		for entry := s.offsets[row]; entry < s.offsets[row+1]; entry++ {
			sum += s.values[entry] * v[locals[entry]]
		}
		product[row] = sum
	}
}

func dot(c *comm.Comm, a, b []float64) (float64, error) {
	sum := []float64{0}
	for i := range a {
		sum[0] += a[i] * b[i]
	}
	err := comm.Allreduce(c, sum, comm.Sum)
	return sum[0], err
}
