package benchreport

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/lanesort/lanesort/internal/measure/results"
)

func barsHeight(bars int) vg.Length { return barsFrameHeight + barPitch*vg.Length(bars) }

// newBars returns level bars, the first at the bottom.
func newBars(lengths plotter.Values, colour color.Color) *plotter.BarChart {
	return &plotter.BarChart{Values: lengths, Width: barHeight, Color: colour, Horizontal: true}
}

// nameBars names each bar on the left, and writes a remark on its right.
func nameBars(p *plot.Plot, names []string, remarks plotter.XYLabels) error {
	labels, err := plotter.NewLabels(remarks)
	if err != nil {
		return err
	}
	labels.Offset.X = margin / 2
	for i := range labels.TextStyle {
		labels.TextStyle[i].YAlign = text.YCenter
		setFont(&labels.TextStyle[i], smallFont)
	}
	p.Add(labels)
	p.NominalY(names...)
	p.X.Min, p.Y.Min, p.Y.Max = 0, -0.5, float64(len(names))-0.5
	p.Y.Padding = margin // a viewer that lacks the font takes another, which may be wider
	return nil
}

// phaseColours are in the order of phaseNames.
var phaseColours = []color.Color{grey, orange, red, sky, green, blue, purple, yellow}

// phaseBars shows how the slowest rank's time divides, with a bar for each row.
type phaseBars []results.Row

func (rows phaseBars) height() vg.Length { return barsHeight(max(len(rows), len(phaseNames))) } // the legend needs room too

func (rows phaseBars) plot(p *plot.Plot) error {
	var names []string
	var times plotter.XYLabels
	percents := map[string]plotter.Values{}
	for _, row := range slices.Backward(rows) {
		for i, percent := range phasePercents(row) {
			phase := row.Phases[i].Name
			if percents[phase] == nil {
				percents[phase] = make(plotter.Values, len(rows))
			}
			percents[phase][len(names)] = percent
		}
		times.XYs = append(times.XYs, plotter.XY{X: 100, Y: float64(len(names))})
		times.Labels = append(times.Labels, fmt.Sprintf("%s ± %.0f%%%s", duration(row.MedianNs), 100*row.Spread, doubtMark(isNoisy(row))))
		names = append(names, fmt.Sprintf("%s, ranks = %d", label(seriesName(row)), row.Ranks))
	}
	var before *plotter.BarChart
	for i, phase := range phaseNames {
		if percents[phase] == nil {
			continue
		}
		bars := newBars(percents[phase], phaseColours[i])
		if before != nil {
			bars.StackOn(before)
		}
		p.Add(bars)
		p.Legend.Add(phase, bars)
		before = bars
	}
	p.X.Label.Text = "percent of the slowest rank's time"
	return nameBars(p, names, times)
}

// leadBars shows lanesort's lead over the fastest peer, with a bar for each contest.
type leadBars []Standing

func (standings leadBars) height() vg.Length { return barsHeight(len(standings)) }

func (standings leadBars) plot(p *plot.Plot) error {
	var names []string
	var leads plotter.Values
	var figures plotter.XYLabels
	var whiskers []plot.Plotter
	for _, s := range slices.Backward(standings) {
		fastest, y := s.Rivals[0], float64(len(names))
		low, high := plotter.XY{X: fastest.Lead.Low, Y: y}, plotter.XY{X: fastest.Lead.High, Y: y}
		whiskers = append(whiskers, whisker{low, high, color.Black})
		figures.XYs = append(figures.XYs, high)
		figures.Labels = append(figures.Labels, fmt.Sprint(fastest.Lead, " over ", label(fastest.Algorithm)))
		names, leads = append(names, label(s.Ours.Contest)), append(leads, fastest.Lead.Median)
	}
	even := plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(names)) - 0.5}}
	p.Add(newBars(leads, sky), &plotter.Line{XYs: even, LineStyle: dotted(color.Black)})
	p.Add(whiskers...)
	p.X.Label.Text = "the peer's time over lanesort's, with the quartiles of the rounds"
	return nameBars(p, names, figures)
}
