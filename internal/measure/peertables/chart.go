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
		figures.Labels = append(figures.Labels, " "+ratioText(r.ratio))
		names, ratios = append(names, cmp.Or(r.row, r.name)+", over "+r.peer), append(ratios, r.ratio)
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
	even.Dashes = []vg.Length{3, 3}
	for i := range labels.TextStyle {
		labels.TextStyle[i].YAlign = text.YCenter
	}

	p := plot.New()
	p.Add(bars, labels, even)
	p.NominalY(names...)
	p.Title.Text, p.X.Label.Text = title, "the peer's time over lanesort's"
	p.X.Max *= 1.05 // room for the longest bar's figure
	p.Y.Tick.Label.Font.Size = fontSize
	return p.Save(chartWidth, vg.Length(frameHeight+barPitch*len(names)), path)
}
