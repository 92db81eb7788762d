package benchreport

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A whisker joins the quartiles of a figure, upright or level, and has a cap on each end.
type whisker struct {
	low, high plotter.XY
	colour    color.Color
}

func (w whisker) DataRange() (xmin, xmax, ymin, ymax float64) {
	return w.low.X, w.high.X, w.low.Y, w.high.Y
}

func (w whisker) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	w.stroke(c, vg.Point{X: x(w.low.X), Y: y(w.low.Y)}, vg.Point{X: x(w.high.X), Y: y(w.high.Y)})
}

func (w whisker) Thumbnail(c *draw.Canvas) {
	w.stroke(*c, vg.Point{X: c.Center().X, Y: c.Min.Y}, vg.Point{X: c.Center().X, Y: c.Max.Y})
}

func (w whisker) stroke(c draw.Canvas, from, to vg.Point) {
	const halfCap = 4 // shows beside a point's glyph
	across := vg.Point{X: halfCap}
	if from.X != to.X {
		across = vg.Point{Y: halfCap}
	}
	c.StrokeLines(draw.LineStyle{Color: w.colour, Width: 1},
		[]vg.Point{from, to}, []vg.Point{from.Sub(across), from.Add(across)}, []vg.Point{to.Sub(across), to.Add(across)})
}
