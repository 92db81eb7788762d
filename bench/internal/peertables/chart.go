package main

import (
	"cmp"
	"image/color"
	"path/filepath"
	"regexp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var markedChart = regexp.MustCompile(`(?m)^<!-- chart: (.*) -->\n!\[(.*)\]\((.*)\)`)

// drawCharts writes the images that a page in the given folder shows.
func drawCharts(page, dir string, results []result) error {
	for _, m := range markedChart.FindAllStringSubmatch(page, -1) {
		expr, title, file := m[1], m[2], m[3]
		chosen, err := choose(results, expr)
		if err == nil && len(chosen) > 0 {
			err = drawBars(filepath.Join(dir, file), title, chosen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// The layout, in points.
const (
	chartWidth, frameHeight = 720, 70
	barHeight, barPitch     = 13, 20
	fontSize                = 11
)

var barColour = color.RGBA{R: 0x56, G: 0xb4, B: 0xe9, A: 0xff}

// drawBars draws the ratio of each result, from the top down, and a line where both sides are as fast.
func drawBars(path, title string, results []result) error {
	var names []string
	var ratios plotter.Values
	var figures plotter.XYLabels
	for _, r := range slices.Backward(results) {
		figures.XYs = append(figures.XYs, plotter.XY{X: r.ratio, Y: float64(len(names))})
		figures.Labels = append(figures.Labels, ratioText(r.ratio)+" over "+r.peer)
		names, ratios = append(names, cmp.Or(r.row, r.name)), append(ratios, r.ratio)
	}
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	plotter.DefaultFont = plot.DefaultFont
	bars, barsErr := plotter.NewBarChart(ratios, barHeight)
	labels, labelsErr := plotter.NewLabels(figures)
	even, evenErr := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(names)) - 0.5}})
	if err := cmp.Or(barsErr, labelsErr, evenErr); err != nil {
		return err
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width = true, barColour, 0
	labels.Offset.X = fontSize / 2
	even.Dashes = []vg.Length{3, 3}
	for i := range labels.TextStyle {
		labels.TextStyle[i].YAlign = text.YCenter
	}

	p := plot.New()
	p.Add(bars, labels, even)
	p.NominalY(names...)
	p.Title.Text, p.X.Label.Text = title, "the peer's time over lanesort's"
	// A viewer that lacks the font takes another, which may be wider.
	p.X.Max, p.Y.Padding = 1.25*p.X.Max, 2*fontSize
	p.Y.Tick.Label.Font.Size, p.Title.Padding = fontSize, fontSize
	return p.Save(chartWidth, vg.Length(frameHeight+barPitch*len(names)), path)
}
