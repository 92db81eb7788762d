package benchreport

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lanesort/lanesort/bench"
)

// A column is one of a table's, and says how to fill its cells.
type column struct {
	title   string
	numeric bool
	cell    func(bench.Row) string
}

var headings = map[string]string{
	"":       "Kernels on one core. The speedup is over slices, the standard library.",
	"strong": "Strong scaling: the same keys on more ranks. The speedup is over the fewest ranks.",
	"weak":   "Weak scaling: the same keys on each rank. The speedup is in throughput, over the fewest ranks.",
}

func writeTable(w *bufio.Writer, r *bench.Report) error {
	fmt.Fprintf(w, "lanesort %s, %s, seed %d\n", printable(r.Lanesort), printable(r.Go), r.Seed)
	writeSetups(w, r)
	if slices.ContainsFunc(r.Rows, isDistributed) {
		fmt.Fprintf(w, "ranks    %s; hosts: %d, cores: %d\n", transport(r), r.Hosts, r.Cores)
	}
	if r.Input != "" {
		fmt.Fprintf(w, "input    %s\n", printable(r.Input))
	}
	for _, rows := range groupBy(r.Rows, func(row bench.Row) string { return row.Scaling }) {
		fmt.Fprintf(w, "\n%s\n\n", headings[rows[0].Scaling])
		writeColumns(w, columnsFor(rows), rows)
	}
	if slices.ContainsFunc(r.Rows, func(row bench.Row) bool { return row.Oversubscribed }) {
		fmt.Fprintln(w, "\n* More ranks than cores: these times say little of scaling.")
	}
	return nil
}

func columnsFor(rows []bench.Row) []column {
	base := newBaselines(rows)
	algorithm := column{"algorithm", false, func(r bench.Row) string {
		if r.Algorithm == "registry" {
			return fmt.Sprintf("registry (%s)", r.Kernel)
		}
		return r.Algorithm
	}}
	inputs := []column{
		{"type", false, func(r bench.Row) string { return r.Type }},
		{"distribution", false, func(r bench.Row) string { return r.Distribution }},
		{"payload", false, func(r bench.Row) string { return r.Payload }},
		{"keys", true, func(r bench.Row) string { return grouped(r.Keys) }},
	}
	times := []column{
		{"time", true, func(r bench.Row) string { return duration(r.MedianNs) }},
		{"spread", true, func(r bench.Row) string { return fmt.Sprintf("%.1f%%", 100*r.Spread) }},
		{"Mkeys/s", true, func(r bench.Row) string { return threeDigits(r.KeysPerSecond / 1e6) }},
		{"speedup", true, func(r bench.Row) string {
			if ratio, ok := base.speedup(r); ok {
				return threeDigits(ratio) + "x"
			}
			return "-"
		}},
	}
	if !isDistributed(rows[0]) {
		return slices.Concat(inputs, []column{algorithm}, times)
	}
	ranks := column{"ranks ", true, func(r bench.Row) string {
		if r.Oversubscribed {
			return fmt.Sprint(r.Ranks, "*")
		}
		return fmt.Sprint(r.Ranks, " ")
	}}
	return slices.Concat([]column{algorithm}, inputs, []column{ranks}, times, []column{
		{"max/mean", true, func(r bench.Row) string { return fmt.Sprintf("%.3f", r.Imbalance) }},
		{"stddev", true, func(r bench.Row) string { return fmt.Sprintf("%.1f", r.SizeStdDev) }},
		{"phases, %", false, phaseShares},
	})
}

// writeColumns aligns text on the left and numbers on the right, which package
// tabwriter cannot mix. A blank line follows each group of peers.
func writeColumns(w *bufio.Writer, columns []column, rows []bench.Row) {
	widths := make([]int, len(columns))
	for i, c := range columns {
		widths[i] = len(c.title)
		for _, row := range rows {
			widths[i] = max(widths[i], utf8.RuneCountInString(printable(c.cell(row))))
		}
		if !c.numeric {
			widths[i] = -widths[i]
		}
	}
	writeLine := func(text func(column) string) {
		var line strings.Builder
		for i, c := range columns {
			fmt.Fprintf(&line, "%*s  ", widths[i], printable(text(c)))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
	writeLine(func(c column) string { return c.title })
	groups := groupBy(rows, peersOf)
	for i, peers := range groups {
		if i > 0 && len(groups) < len(rows) {
			fmt.Fprintln(w)
		}
		for _, row := range peers {
			writeLine(func(c column) string { return c.cell(row) })
		}
	}
}

func phaseShares(row bench.Row) string {
	var total float64
	for _, p := range row.Phases {
		total += p.MedianNs
	}
	shares := make([]string, len(row.Phases))
	for i, p := range row.Phases {
		shares[i] = fmt.Sprintf("%s %.0f", p.Name, 100*p.MedianNs/max(total, 1))
	}
	return strings.Join(shares, ", ")
}

func duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return threeDigits(ns) + " " + unit
		}
		ns /= 1000
	}
	return threeDigits(ns) + " s "
}

// threeDigits is like %.3g, but keeps trailing zeros and has no exponent.
func threeDigits(x float64) string {
	decimals := 0
	for limit := 99.95; x < limit && decimals < 6; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
