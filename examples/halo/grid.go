package main

import "math"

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

// cells returns the ids of the tile's cells, by rows.
func (t tile) cells() (ids []int64) {
	for i := range t.height {
		for j := range t.width {
			ids = append(ids, t.id(t.top+i, t.left+j))
		}
	}
	return ids
}

// halo returns the ids of the cells that touch the tile, as inHalo orders them.
func (t tile) halo() (ids []int64) {
	for _, i := range []int{-1, t.height} {
		for j := range t.width {
			ids = append(ids, t.id(t.top+i, t.left+j))
		}
	}
	for _, j := range []int{-1, t.width} {
		for i := range t.height {
			ids = append(ids, t.id(t.top+i, t.left+j))
		}
	}
	return ids
}

// inHalo returns the place of cell (i, j) in the halo, if it is outside the tile.
func (t tile) inHalo(i, j int) (place int, outside bool) {
	switch {
	case i < 0:
		return j, true
	case i == t.height:
		return t.width + j, true
	case j < 0:
		return 2*t.width + i, true
	case j == t.width:
		return 2*t.width + t.height + i, true
	default:
		return 0, false
	}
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
