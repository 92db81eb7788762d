package benchreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/bench"
)

// A Chart shows throughput against size or ranks, with a line for each algorithm.
type Chart struct {
	FileName string // unique in its report, and safe in any folder

	title, subtitle string
	byRanks         bool
	lines           [][]bench.Row // each from left to right
}

// Charts returns the charts of a report. A case that was measured at only one
// size, and on one number of ranks, is in none.
func Charts(r *bench.Report) (charts []Chart) {
	taken := map[string]int{}
	add := func(rows []bench.Row, byRanks bool, name, title string) {
		c, first := Chart{byRanks: byRanks, subtitle: machine(r, rows[0])}, rows[0]
		c.lines = groupBy(rows, seriesName)
		for _, line := range c.lines {
			slices.SortStableFunc(line, func(a, b bench.Row) int { return cmp.Compare(c.x(a), c.x(b)) })
		}
		if !slices.ContainsFunc(rows, func(row bench.Row) bool { return c.x(row) != c.x(first) }) {
			return
		}
		c.title = fmt.Sprintf("%s: %s, %s", title, label(first.Type), label(cmp.Or(r.Input, first.Distribution)))
		name = slug(fmt.Sprintf("%.40s-%.20s-%.40s", name, first.Type, first.Distribution))
		folded := strings.ToLower(name) // some file systems ignore case
		taken[folded]++
		if taken[folded] > 1 {
			name += fmt.Sprint(".", taken[folded])
		}
		c.FileName = name + ".svg"
		charts = append(charts, c)
	}

	for _, rows := range groupBy(r.Rows, func(row bench.Row) [3]string { return [...]string{row.Scaling, row.Type, row.Distribution} }) {
		scaling := rows[0].Scaling
		if scaling == "" {
			for _, rows := range groupBy(rows, func(row bench.Row) string { return row.Payload }) {
				if rows[0].Payload == "none" {
					add(rows, false, "kernels", "Sorting keys")
				} else {
					add(rows, false, "kernels-"+rows[0].Payload, "Sorting keys with an "+label(rows[0].Payload))
				}
			}
			continue
		}
		for _, rows := range groupBy(rows, func(row bench.Row) int64 { return row.Size }) {
			title := "Strong scaling, %s keys in all"
			if scaling == "weak" {
				title = "Weak scaling, %s keys a rank"
			}
			add(rows, true, fmt.Sprint(scaling, "-", rows[0].Size), fmt.Sprintf(title, grouped(rows[0].Size)))
		}
		if scaling == "strong" {
			most := slices.MaxFunc(rows, func(a, b bench.Row) int { return cmp.Compare(a.Ranks, b.Ranks) }).Ranks
			rows = slices.DeleteFunc(rows, func(row bench.Row) bool { return row.Ranks != most })
			add(rows, false, fmt.Sprint("ranks-", most), fmt.Sprintf("Throughput by size, ranks = %d", most))
		}
	}
	return charts
}

// WriteSVG draws c on w.
func (c Chart) WriteSVG(w io.Writer) error {
	canvas, err := c.draw()
	if err == nil {
		_, err = canvas.WriteTo(w)
	}
	return err
}

func (c Chart) x(row bench.Row) float64 {
	if c.byRanks {
		return float64(row.Ranks)
	}
	return float64(row.Size)
}

func seriesName(row bench.Row) string {
	switch {
	case row.Algorithm == "slices" && row.Payload == "none":
		return "slices.Sort"
	case row.Algorithm == "slices":
		return "slices.SortStableFunc"
	case isDistributed(row) && row.Payload != "none":
		return row.Algorithm + " with " + row.Payload
	default:
		return row.Algorithm
	}
}

func machine(r *bench.Report, row bench.Row) string {
	if isDistributed(row) {
		return fmt.Sprintf("%s; %s; cores: %d", label(cpuNames(r)), transport(r), r.Cores)
	}
	return label(r.CPU.Brand) + "; one core"
}

// label returns text that fits on a chart.
func label(text string) string {
	const longest = 48
	if runes := []rune(printable(text)); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return printable(text)
}
