package benchreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// A column is one of a table's, and says how to fill its cells.
type column struct {
	title   string
	numeric bool
	cell    func(results.Row) string
}

// columnsFor returns the columns for rows of one section. Where a figure may get a mark,
// those without are padded, so that digits stay in line.
func columnsFor(rows []results.Row) []column {
	base := newBaselines(rows)
	algorithm := column{"algorithm", false, func(r results.Row) string {
		if r.Algorithm == "registry" {
			return fmt.Sprintf("registry (%s)", r.Kernel)
		}
		return r.Algorithm
	}}
	keys := column{"keys", true, func(r results.Row) string { return grouped(r.Keys) }}
	inputs := []column{
		{"type", false, func(r results.Row) string { return r.Type }},
		{"distribution", false, func(r results.Row) string { return r.Distribution }},
		{"payload", false, func(r results.Row) string { return r.Payload }},
		keys,
	}
	ranks := column{"ranks ", true, func(r results.Row) string {
		if r.Oversubscribed {
			return fmt.Sprint(r.Ranks, "*")
		}
		return fmt.Sprint(r.Ranks, " ")
	}}
	times := []column{
		{"time", true, func(r results.Row) string { return duration(r.MedianNs) }},
		{"spread ", true, func(r results.Row) string { return fmt.Sprintf("%.1f%%%1s", 100*r.Spread, doubtMark(isNoisy(r))) }},
		{"Mkeys/s", true, func(r results.Row) string { return threeDigits(r.KeysPerSecond / 1e6) }},
		{"speedup ", true, func(r results.Row) string {
			g := base.gain(r)
			return fmt.Sprintf("%s%1s", figure(g.speedup, "x"), doubtMark(g.isDoubtful))
		}},
	}
	switch {
	case isOfContest(rows[0]):
		contest := column{"contest", false, func(r results.Row) string { return r.Contest }}
		peak := column{"peak MiB", true, func(r results.Row) string { return figure(float64(r.PeakBytes)/(1<<20), "") }}
		return slices.Concat([]column{contest, keys, ranks, algorithm}, times, []column{peak})
	case !isDistributed(rows[0]):
		return slices.Concat(inputs, []column{algorithm}, times)
	}
	return slices.Concat([]column{algorithm}, inputs, []column{ranks}, times, []column{
		{"efficiency", true, func(r results.Row) string { return figure(100*base.gain(r).efficiency, "%") }},
		{"GB/s", true, func(r results.Row) string { return figure(bytesPerSecond(r, r.MedianNs)/1e9, "") }},
		{"limit", true, func(r results.Row) string { return figure(bytesPerSecond(r, r.AlltoallvNs)/1e9, "") }},
		{"max/mean", true, func(r results.Row) string { return fmt.Sprintf("%.3f", r.Imbalance) }},
		{"stddev", true, func(r results.Row) string { return fmt.Sprintf("%.1f", r.SizeStdDev) }},
		{"phases, %", false, phaseList},
	})
}

// figure prints a dash for 0, which stands for what a row does not have.
func figure(x float64, unit string) string {
	if x <= 0 {
		return "-"
	}
	return threeDigits(x) + unit
}

// bytesPerSecond is 0 for a time that was not measured.
func bytesPerSecond(row results.Row, ns float64) float64 {
	if ns == 0 {
		return 0
	}
	return 1e9 * float64(row.Bytes) / ns
}

// phasePercents returns each phase's part of their sum.
func phasePercents(row results.Row) (percents []float64) {
	var total float64
	for _, p := range row.Phases {
		total += p.MedianNs
	}
	for _, p := range row.Phases {
		percents = append(percents, 100*p.MedianNs/max(total, 1))
	}
	return percents
}

func phaseList(row results.Row) string {
	var shares []string
	for i, percent := range phasePercents(row) {
		shares = append(shares, fmt.Sprintf("%s %.0f", row.Phases[i].Name, percent))
	}
	return strings.Join(shares, ", ")
}
