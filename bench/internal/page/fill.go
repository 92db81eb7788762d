package page

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/internal/measure/benchreport"
	"github.com/lanesort/lanesort/internal/measure/results"
)

// Fill writes a report's figures into the page's file, and draws each chart of which it has
// every bar. It returns the contests and the images that keep what they showed.
func (p Page) Fill(r *results.Report) (kept []string, err error) {
	for _, run := range r.Runs {
		if processor(&run) != processor(r) {
			return nil, fmt.Errorf("the reports are from both %s and %s: give those of one at a time", processor(&run), processor(r))
		}
	}
	measured := map[string]benchreport.Standing{}
	for _, s := range benchreport.Standings(r.Rows) {
		measured[s.Ours.Contest] = s
	}
	for _, t := range p.tables {
		kept = append(kept, t.fill(processor(r), measured)...)
		for i, cells := range t.cells {
			if isRule := i == 1; !isRule {
				p.lines[t.firstLine+i] = "| " + strings.Join(cells, " | ") + " |"
			}
		}
	}
	for _, c := range p.charts {
		var bars []benchreport.Standing
		for _, name := range c.contests {
			if s, ok := measured[name]; ok {
				bars = append(bars, s)
			}
		}
		if len(bars) < len(c.contests) {
			kept = append(kept, c.file)
		} else if err := draw(filepath.Join(filepath.Dir(p.path), c.file), benchreport.LeadChart(r, c.title, bars)); err != nil {
			return nil, err
		}
	}
	return kept, os.WriteFile(p.path, []byte(strings.Join(p.lines, "\n")), 0o666)
}

func draw(path string, c benchreport.Chart) error {
	var svg bytes.Buffer
	if err := c.WriteSVG(&svg); err != nil {
		return err
	}
	return os.WriteFile(path, svg.Bytes(), 0o666)
}

// processor includes the family and the model, since a virtual machine's brand says little.
func processor(r *results.Report) string {
	return plain(fmt.Sprintf("%s %d/%d, %s", r.CPU.Brand, r.CPU.Family, r.CPU.Model, r.ISA))
}

var markup = regexp.MustCompile(`[^\pL\pN .,()/-]`)

// plain leaves out whatever Markdown could take for more than text.
func plain(text string) string { return strings.TrimSpace(markup.ReplaceAllString(text, "")) }

// fill replaces the figures that were measured on a processor, and returns the others' contests.
func (t table) fill(processor string, measured map[string]benchreport.Standing) (kept []string) {
	corner := &t.cells[0][0]
	for _, f := range t.figures() {
		s, ok := measured[f.contest]
		if !ok || *corner != "" && *corner != processor {
			kept = append(kept, f.contest)
			continue
		}
		*corner = processor
		if t.isGrid {
			t.cells[f.row][f.column] = lead(s.Rivals[0])
			t.fillMean(f.column)
			continue
		}
		var leads []string
		for _, rival := range s.Rivals {
			leads = append(leads, lead(rival)+" over "+plain(rival.Algorithm)+peak(rival.Row))
		}
		copy(t.cells[f.row][f.column:], []string{fmt.Sprintf("%.1f%s", s.Ours.MedianNs/float64(s.Ours.Keys), peak(s.Ours)), strings.Join(leads, ", ")})
	}
	return kept
}

func lead(rival benchreport.Rival) string { return boldIfLoss(rival.Lead.Median, rival.Lead.String()) }

func boldIfLoss(ratio float64, text string) string {
	const roundsToOne = 0.995
	if ratio < roundsToOne {
		return "**" + text + "**"
	}
	return text
}

func peak(row results.Row) string {
	if row.PeakBytes <= 0 {
		return ""
	}
	return fmt.Sprintf(" (%.0f MiB)", float64(row.PeakBytes)/(1<<20))
}

// fillMean goes by the cells, so that it covers the figures that a partial run leaves as they
// were. The mean stays empty while any of them is.
func (t table) fillMean(column int) {
	mean := slices.IndexFunc(t.cells, func(cells []string) bool { return cells[0] == meanRow })
	if mean < 0 {
		return
	}
	var ratios []float64
	for _, f := range t.figures() {
		if f.column != column {
			continue
		}
		ratio, err := strconv.ParseFloat(strings.Trim(t.cells[f.row][column], "*?"), 64)
		if err != nil {
			return
		}
		ratios = append(ratios, ratio)
	}
	ratio, _ := stats.GeometricMean(ratios) // it fails only for no values
	t.cells[mean][column] = boldIfLoss(ratio, fmt.Sprintf("%.2f", ratio))
}
