package benchreport

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// A look is how an algorithm is drawn, in every chart.
type look struct {
	colour color.Color
	glyph  draw.GlyphDrawer
}

var looks = map[string]look{
	"registry": {color.Black, draw.CircleGlyph{}}, "slices": {grey, draw.CrossGlyph{}},
	"pdq": {orange, draw.PyramidGlyph{}}, "radix": {red, draw.BoxGlyph{}},
	"quick-avx2": {green, draw.TriangleGlyph{}}, "hybrid-avx2": {purple, draw.SquareGlyph{}},
	"quick-avx512": {sky, draw.PyramidGlyph{}}, "hybrid-avx512": {blue, draw.BoxGlyph{}},
	"quick-neon": {green, draw.TriangleGlyph{}}, "hybrid-neon": {purple, draw.SquareGlyph{}},

	"hypercube": {blue, draw.CircleGlyph{}}, "classic": {orange, draw.PyramidGlyph{}}, "counting": {green, draw.BoxGlyph{}},
	"dirdir": {red, draw.CircleGlyph{}}, "gather": {sky, draw.PyramidGlyph{}}, "scatter": {purple, draw.BoxGlyph{}},
}

// A throughput shows keys a second against size or ranks, with a line for each algorithm.
type throughput struct {
	rows    []results.Row
	byRanks bool
}

func (t throughput) x(row results.Row) float64 {
	if t.byRanks {
		return float64(row.Ranks)
	}
	return float64(row.Size)
}

// at returns where a row would be drawn if it had taken that long.
func (t throughput) at(row results.Row, ns float64) plotter.XY {
	return plotter.XY{X: t.x(row), Y: 1e3 * float64(row.Keys) / ns}
}

func (t throughput) points(rows []results.Row) (points plotter.XYs) {
	for _, row := range rows {
		points = append(points, t.at(row, row.MedianNs))
	}
	return points
}

func (throughput) height() vg.Length { return linesHeight }

func (t throughput) plot(p *plot.Plot) error {
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = faint, faint
	p.Add(grid)
	for _, rows := range groupBy(t.rows, seriesName) {
		t.addSeries(p, t.leftToRight(rows))
	}
	for _, rows := range groupBy(t.rows, func(row results.Row) string { return row.Payload }) {
		t.addLimit(p, t.leftToRight(rows))
	}
	if t.byRanks {
		p.Legend.Add("perfect scaling", &plotter.Line{LineStyle: dotted(grey)})
	}
	p.Legend.Add("quartiles of the rounds", whisker{colour: grey})

	base := newBaselines(t.rows)
	t.mark(p, "more ranks than cores", draw.RingGlyph{}, func(row results.Row) bool { return row.Oversubscribed })
	t.mark(p, "too noisy to trust", draw.SquareGlyph{}, func(row results.Row) bool {
		return isNoisy(row) || t.byRanks && base.gain(row).efficiency > suspectEfficiency
	})
	t.setAxes(p)
	return nil
}

func (t throughput) leftToRight(rows []results.Row) []results.Row {
	slices.SortStableFunc(rows, func(a, b results.Row) int { return cmp.Compare(t.x(a), t.x(b)) })
	return rows
}

func (t throughput) addSeries(p *plot.Plot, rows []results.Row) {
	l, known := looks[rows[0].Algorithm]
	if !known {
		l = look{color.Black, draw.PlusGlyph{}}
	}
	line := &plotter.Line{XYs: t.points(rows), LineStyle: draw.LineStyle{Color: l.colour, Width: 1.5, Dashes: dashesOf(rows[0])}}
	marks := &plotter.Scatter{XYs: line.XYs, GlyphStyle: draw.GlyphStyle{Color: l.colour, Radius: 3.2, Shape: l.glyph}}
	if rows[0].Algorithm == "registry" { // wider than the kernel that is drawn over it
		line.Width, marks.Radius = 3.5, 5
	}
	p.Add(line, marks)
	p.Legend.Add(label(seriesName(rows[0])), line, marks)
	for _, row := range rows {
		times := quartilesOf(row.SamplesNs)
		p.Add(whisker{t.at(row, times.High), t.at(row, times.Low), l.colour})
	}
	if t.byRanks {
		first, last := line.XYs[0], line.XYs[len(line.XYs)-1]
		last.Y = first.Y * last.X / first.X
		p.Add(&plotter.Line{XYs: plotter.XYs{first, last}, LineStyle: dotted(l.colour)})
	}
}

// addLimit draws the plain Alltoallv of rows that have one payload, and so one size of item.
func (t throughput) addLimit(p *plot.Plot, rows []results.Row) {
	line := &plotter.Line{LineStyle: draw.LineStyle{Color: grey, Width: 2.5, Dashes: dashesOf(rows[0])}}
	for _, alike := range groupBy(rows, t.x) {
		if row := alike[0]; row.AlltoallvNs > 0 {
			line.XYs = append(line.XYs, t.at(row, row.AlltoallvNs))
		}
	}
	if len(line.XYs) > 0 {
		limit := rows[0]
		limit.Algorithm = "Alltoallv"
		p.Add(line)
		p.Legend.Add(label(seriesName(limit)), line)
	}
}

// mark draws a shape around the points of some rows.
func (t throughput) mark(p *plot.Plot, meaning string, shape draw.GlyphDrawer, appliesTo func(results.Row) bool) {
	if rows := slices.DeleteFunc(slices.Clone(t.rows), func(row results.Row) bool { return !appliesTo(row) }); len(rows) > 0 {
		marks := &plotter.Scatter{XYs: t.points(rows), GlyphStyle: draw.GlyphStyle{Color: color.Black, Radius: 7, Shape: shape}}
		p.Add(marks)
		p.Legend.Add(meaning, marks)
	}
}

func dashesOf(row results.Row) []vg.Length {
	if isDistributed(row) && row.Payload != "none" {
		return []vg.Length{6, 3}
	}
	return nil
}

func dotted(c color.Color) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: 0.8, Dashes: []vg.Length{1, 3}}
}

func (t throughput) setAxes(p *plot.Plot) {
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Scale, axis.Padding = plot.LogScale{}, 0
		axis.Min, axis.Max = axis.Min/1.1, axis.Max*1.1
	}
	p.X.Label.Text, p.Y.Label.Text = "keys (log scale)", "million keys a second (log scale)"
	p.Y.Min, p.Y.Max = roundOutwards(p.Y.Min, p.Y.Max)
	p.Y.Tick.Marker, p.X.Tick.Marker = logTicks(10), logTicks(7)
	if t.byRanks {
		p.X.Label.Text, p.X.Tick.Marker = "ranks (log scale)", t.ownTicks(p.X)
	} else if p.X.Max < 10*p.X.Min {
		p.X.Tick.Marker = t.ownTicks(p.X)
	}
}

// ownTicks marks the values that were measured, and labels those that have room.
func (t throughput) ownTicks(axis plot.Axis) (ticks plot.ConstantTicks) {
	var xs []float64
	for _, row := range t.rows {
		xs = append(xs, t.x(row))
	}
	slices.Sort(xs)
	const axisCharacters, gapCharacters = 60, 2 // about how many fit along the axis, and between labels
	next := math.Inf(1)                         // the label to the right
	for _, x := range slices.Backward(slices.Compact(xs)) {
		tick, text := plot.Tick{Value: x}, grouped(int64(x))
		if math.Log(next/x) > math.Log(axis.Max/axis.Min)*float64(len(text)+gapCharacters)/axisCharacters {
			tick.Label, next = text, x
		}
		ticks = append(ticks, tick)
	}
	return ticks
}
