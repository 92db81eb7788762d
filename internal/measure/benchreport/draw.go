package benchreport

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lanesort/lanesort/bench"
)

// The layout, in points. The legend has a strip of its own.
const (
	chartWidth, chartHeight = 720, 400
	margin                  = 12
	headerHeight            = 46
	legendWidth             = 165
)

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
var (
	blue, sky, green = rgb(0x0072b2), rgb(0x56b4e9), rgb(0x009e73)
	orange, red      = rgb(0xe69f00), rgb(0xd55e00)
	purple, grey     = rgb(0xcc79a7), rgb(0x777777)
	faint            = rgb(0xe2e2e2)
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

func (c Chart) draw() (*vgsvg.Canvas, error) {
	p := plot.New()
	p.Legend.Top, p.Legend.Left, p.Legend.Padding, p.Legend.ThumbnailWidth = true, true, 5, 30
	setFont(&p.Legend.TextStyle, 11)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = faint, faint
	p.Add(grid)

	var ideals []plot.Plotter
	var crowded plotter.XYs
	for _, rows := range c.lines {
		line, marks, err := c.series(rows)
		if err != nil {
			return nil, err
		}
		p.Add(line, marks)
		p.Legend.Add(label(seriesName(rows[0])), line, marks)
		if c.byRanks {
			ideals = append(ideals, ideal(line))
		}
		for i, row := range rows {
			if row.Oversubscribed {
				crowded = append(crowded, line.XYs[i])
			}
		}
	}
	if len(ideals) > 0 {
		p.Add(ideals...)
		p.Legend.Add("perfect scaling", &plotter.Line{LineStyle: dotted(grey)})
	}
	if len(crowded) > 0 {
		rings := &plotter.Scatter{XYs: crowded, GlyphStyle: draw.GlyphStyle{Color: color.Black, Radius: 7, Shape: draw.RingGlyph{}}}
		p.Add(rings)
		p.Legend.Add("more ranks than cores", rings)
	}
	c.setAxes(p)
	return c.layOut(p), nil
}

func (c Chart) series(rows []bench.Row) (*plotter.Line, *plotter.Scatter, error) {
	points := make(plotter.XYs, len(rows))
	for i, row := range rows {
		points[i] = plotter.XY{X: c.x(row), Y: row.KeysPerSecond / 1e6}
	}
	line, marks, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, nil, err
	}
	l, known := looks[rows[0].Algorithm]
	if !known {
		l = look{color.Black, draw.PlusGlyph{}}
	}
	line.Color, line.Width = l.colour, 1.5
	marks.GlyphStyle = draw.GlyphStyle{Color: l.colour, Radius: 3.2, Shape: l.glyph}
	switch {
	case rows[0].Algorithm == "registry": // wider than the kernel that is drawn over it
		line.Width, marks.Radius = 3.5, 5
	case isDistributed(rows[0]) && rows[0].Payload != "none":
		line.Dashes = []vg.Length{6, 3}
	}
	return line, marks, nil
}

// ideal returns the line on which throughput would grow as the ranks do.
func ideal(measured *plotter.Line) *plotter.Line {
	first, last := measured.XYs[0], measured.XYs[len(measured.XYs)-1]
	last.Y = first.Y * last.X / first.X
	return &plotter.Line{XYs: plotter.XYs{first, last}, LineStyle: dotted(measured.Color)}
}

func dotted(c color.Color) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: 0.8, Dashes: []vg.Length{1, 3}}
}

func (c Chart) setAxes(p *plot.Plot) {
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Scale, axis.Padding, axis.Label.Padding = plot.LogScale{}, 0, 6
		axis.Min, axis.Max = axis.Min/1.1, axis.Max*1.1
		setFont(&axis.Label.TextStyle, 12)
		setFont(&axis.Tick.Label, 11)
	}
	p.X.Label.Text = "keys (log scale)"
	p.Y.Min, p.Y.Max = roundOutwards(p.Y.Min, p.Y.Max)
	p.Y.Tick.Marker, p.X.Tick.Marker = logTicks(10), logTicks(7)
	if c.byRanks {
		p.X.Label.Text, p.X.Tick.Marker = "ranks (log scale)", c.ownTicks(p.X)
	} else if p.X.Max < 10*p.X.Min {
		p.X.Tick.Marker = c.ownTicks(p.X)
	}
}

// ownTicks marks the values that were measured, and labels those that have room.
func (c Chart) ownTicks(axis plot.Axis) (ticks plot.ConstantTicks) {
	var xs []float64
	for _, row := range slices.Concat(c.lines...) {
		xs = append(xs, c.x(row))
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

func (c Chart) layOut(p *plot.Plot) *vgsvg.Canvas {
	svg := vgsvg.New(chartWidth, chartHeight)
	page := draw.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)

	style := p.Title.TextStyle
	style.XAlign = text.XLeft
	setFont(&style, 15)
	page.FillText(style, vg.Point{X: page.Min.X, Y: page.Max.Y}, c.title)
	setFont(&style, 11)
	style.Color = rgb(0x555555)
	page.FillText(style, vg.Point{X: page.Min.X, Y: page.Max.Y - 21}, c.subtitle)

	body := draw.Crop(page, 0, 0, 0, -headerHeight)
	p.Legend.Draw(draw.Crop(body, body.Size().X-legendWidth+margin, 0, 0, 0))
	p.Legend = plot.NewLegend() // or the plot would draw it again, over the lines

	// The plot would leave a wide gap above itself for a label on this axis.
	style = p.Y.Label.TextStyle
	style.Rotation, style.XAlign, style.YAlign = math.Pi/2, text.XCenter, text.YTop
	page.FillText(style, vg.Point{X: body.Min.X, Y: body.Center().Y + margin}, "million keys a second (log scale)")
	p.Draw(draw.Crop(body, 2*margin, -legendWidth, 0, 0))
	return svg
}

func setFont(style *text.Style, size vg.Length) { style.Font.Variant, style.Font.Size = "Sans", size }
