package main

import "github.com/lanesort/lanesort/datamap"

// A plate is a square grid with a row of the matrix for each point. Every second point
// comes first, as the red squares of a chessboard do in a red-black order.
type plate struct{ side int64 }

func (p plate) points() int64 { return p.side * p.side }

func (p plate) reds() int64 { return (p.points() + 1) / 2 }

func (p plate) row(x, y int64) int64 {
	point := y*p.side + x
	return point%2*p.reds() + point/2
}

// point is the inverse of row.
func (p plate) point(row int64) (x, y int64) {
	point := row%p.reds()*2 + row/p.reds()
	return point % p.side, point / p.side
}

// assemble returns the caller's rows of Poisson's equation on the unit square, with the
// five-point stencil. Rows at the edges are shorter.
func (p plate) assemble(rows *datamap.Map) *system {
	s, spacing := &system{rows: rows, offsets: []int{0}}, 1/float64(p.side+1)
	add := func(x, y int64, value float64) {
		if 0 <= x && x < p.side && 0 <= y && y < p.side {
			s.columns, s.values = append(s.columns, p.row(x, y)), append(s.values, value)
		}
	}
	for i := range rows.Len() {
		x, y := p.point(rows.Global(i))
		add(x, y, 4)
		add(x-1, y, -1)
		add(x+1, y, -1)
		add(x, y-1, -1)
		add(x, y+1, -1)
		s.offsets, s.rhs = append(s.offsets, len(s.columns)), append(s.rhs, spacing*spacing)
	}
	return s
}
