package main

import (
	"math"

	"github.com/lanesort/lanesort/schedule"
)

// A grid wraps round at its edges.
type grid struct{ rows, cols int }

// id numbers the cells by rows. A row or column may be one beyond the edge.
func (g grid) id(row, col int) int64 {
	return int64((row+g.rows)%g.rows)*int64(g.cols) + int64((col+g.cols)%g.cols)
}

// A tile is one rank's rectangle of a grid, which may be empty. Its cell (i, j)
// is the grid's (top+i, left+j).
type tile struct {
	grid
	top, left     int
	height, width int
}

// tile arranges the ranks as nearly in a square as their number allows.
func (g grid) tile(rank, ranks int) tile {
	across := int(math.Sqrt(float64(ranks)))
	for ranks%across != 0 {
		across--
	}
	t := tile{grid: g}
	t.top, t.height = share(g.rows, rank/across, ranks/across)
	t.left, t.width = share(g.cols, rank%across, across)
	if t.height == 0 || t.width == 0 {
		return tile{grid: g}
	}
	return t
}

// share cuts n things into even parts, and returns the start and length of one.
func share(n, part, parts int) (start, length int) {
	start = n * part / parts
	return start, n*(part+1)/parts - start
}

// A tile is stored by rows, inside a halo one cell wide.
func (t tile) stride() int     { return t.width + 2 }
func (t tile) size() int       { return (t.height + 2) * t.stride() }
func (t tile) at(i, j int) int { return (i+1)*t.stride() + j + 1 }

// A region is some of a tile's stored cells, and their ids.
type region struct {
	ids    []int64
	layout schedule.Layout
}

// regions returns the tile's own cells, and those of its halo.
func (t tile) regions() (own, halo region) {
	own.layout.Len, halo.layout.Len = t.size(), t.size()
	for i := -1; i <= t.height; i++ {
		for j := -1; j <= t.width; j++ {
			r := &own
			if i < 0 || i == t.height || j < 0 || j == t.width {
				r = &halo
			}
			r.ids, r.layout.At = append(r.ids, t.id(t.top+i, t.left+j)), append(r.layout.At, t.at(i, j))
		}
	}
	return own, halo
}

// rim yields the cells of the tile that touch its halo.
func (t tile) rim(yield func(i, j int) bool) {
	for i := range t.height {
		stride := max(t.width-1, 1)
		if i == 0 || i == t.height-1 {
			stride = 1
		}
		for j := 0; j < t.width; j += stride {
			if !yield(i, j) {
				return
			}
		}
	}
}
