package benchreport

import (
	"image/color"
	"io"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The layout, in points. A legend has a strip of its own.
const (
	chartWidth, linesHeight = 720, 440
	margin                  = 12
	headerHeight            = 46
	legendWidth             = 165

	barHeight, barPitch = 13, 20
	barsFrameHeight     = 110 // the header, the margins and the axis

	titleFont, axisFont, smallFont = 15, 12, 11
)

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
var (
	blue, sky, green = rgb(0x0072b2), rgb(0x56b4e9), rgb(0x009e73)
	orange, red      = rgb(0xe69f00), rgb(0xd55e00)
	purple, grey     = rgb(0xcc79a7), rgb(0x777777)
	yellow, faint    = rgb(0xf0e442), rgb(0xe2e2e2)
)

// A Chart is a plot under a title and the name of the machine.
type Chart struct {
	FileName string // unique in its report, and safe in any folder

	title, subtitle string
	content         content
}

// The content of a chart adds its marks, legend and axes to an empty plot.
type content interface {
	plot(p *plot.Plot) error
	height() vg.Length
}

// WriteSVG draws c on w.
func (c Chart) WriteSVG(w io.Writer) error {
	p := plot.New()
	p.Legend.Top, p.Legend.Left, p.Legend.Padding, p.Legend.ThumbnailWidth = true, true, 5, 30
	setFont(&p.Legend.TextStyle, smallFont)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.Padding = margin / 2
		setFont(&axis.Label.TextStyle, axisFont)
		setFont(&axis.Tick.Label, smallFont)
	}
	if err := c.content.plot(p); err != nil {
		return err
	}
	_, err := c.layOut(p).WriteTo(w)
	return err
}

func (c Chart) layOut(p *plot.Plot) *vgsvg.Canvas {
	svg := vgsvg.New(chartWidth, c.content.height())
	page := draw.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)

	style := p.Title.TextStyle
	style.XAlign = text.XLeft
	setFont(&style, titleFont)
	page.FillText(style, vg.Point{X: page.Min.X, Y: page.Max.Y}, c.title)
	setFont(&style, smallFont)
	style.Color = rgb(0x555555)
	page.FillText(style, vg.Point{X: page.Min.X, Y: page.Max.Y - 21}, c.subtitle)

	body := draw.Crop(page, 0, 0, 0, -headerHeight)
	if hasLegend := p.Legend.Rectangle(body).Size().Y > 0; hasLegend {
		p.Legend.Draw(draw.Crop(body, body.Size().X-legendWidth+margin, 0, 0, 0))
		p.Legend = plot.NewLegend() // or the plot would draw it again, over the lines
		body = draw.Crop(body, 0, -legendWidth, 0, 0)
	}

	// The plot would leave a wide gap above itself for a label on this axis.
	style = p.Y.Label.TextStyle
	style.Rotation, style.XAlign, style.YAlign = math.Pi/2, text.XCenter, text.YTop
	page.FillText(style, vg.Point{X: body.Min.X, Y: body.Center().Y + margin}, p.Y.Label.Text)
	p.Y.Label.Text = ""
	p.Draw(draw.Crop(body, 2*margin, -margin, 0, 0))
	return svg
}

func setFont(style *text.Style, size vg.Length) { style.Font.Variant, style.Font.Size = "Sans", size }
