package benchreport

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lanesort/lanesort/internal/measure/results"
)

func heading(row results.Row) string {
	switch {
	case isOfContest(row):
		return "Beside the peers. The speedup is lanesort's over that peer, within rounds."
	case !isDistributed(row):
		return "Kernels on one core. The speedup is over slices, the standard library."
	case row.Scaling == "weak":
		return "Weak scaling: the same keys on each rank. The speedup is in throughput, over the fewest ranks."
	default:
		return "Strong scaling: the same keys on more ranks. The speedup is over the fewest ranks."
	}
}

func writeTable(w *bufio.Writer, r *results.Report) error {
	writeRuns(w, r)
	for _, rows := range groupBy(r.Rows, heading) {
		fmt.Fprintf(w, "\n%s\n\n", heading(rows[0]))
		columns := columnsFor(rows)
		if len(r.Runs) > 0 {
			columns = slices.Insert(columns, 0, column{"run", true, func(row results.Row) string { return strconv.Itoa(row.Run) }})
		}
		writeColumns(w, columns, rows)
	}

	base := newBaselines(r.Rows)
	footnote := func(text string, appliesTo func(results.Row) bool) {
		if slices.ContainsFunc(r.Rows, appliesTo) {
			fmt.Fprintf(w, "\n%s\n", text)
		}
	}
	footnote("* More ranks than cores: these times say little of scaling.", func(row results.Row) bool { return row.Oversubscribed })
	footnote("? Too noisy to trust: the rounds are few or far apart, or the scaling is better than perfect. Try more rounds on a quiet machine.",
		func(row results.Row) bool { return isNoisy(row) || base.gain(row).isDoubtful })
	footnote("The limit is the GB/s of a plain Alltoallv of the same bytes.", func(row results.Row) bool { return row.AlltoallvNs > 0 })
	return nil
}

// writeRuns says where and on what each run was measured.
func writeRuns(w *bufio.Writer, r *results.Report) {
	for i, run := range runsOf(r) {
		if len(r.Runs) > 0 {
			fmt.Fprintf(w, "run %-4d ", i+1)
		}
		fmt.Fprintf(w, "lanesort %s, %s, seed %d\n", printable(run.Lanesort), printable(run.Go), run.Seed)
		writeSetups(w, &run)
		if run.MPI != "" || slices.ContainsFunc(r.Rows, isDistributed) {
			fmt.Fprintf(w, "ranks    %s; hosts: %d, cores: %d\n", transport(&run), run.Hosts, run.Cores)
		}
		if len(run.Peers) > 0 {
			fmt.Fprintf(w, "peers    %s\n", printable(strings.Join(run.Peers, ", ")))
		}
	}
	if r.Input != "" {
		fmt.Fprintf(w, "input    %s\n", printable(r.Input))
	}
	if differences := Differences(r); differences != "" {
		fmt.Fprintf(w, "warning  %s\n", differences)
	}
}

// writeColumns aligns text on the left and numbers on the right, which package
// tabwriter cannot mix. A blank line follows each family.
func writeColumns(w *bufio.Writer, columns []column, rows []results.Row) {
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
	groups := groupBy(rows, familyOf)
	for i, kin := range groups {
		if i > 0 && len(groups) < len(rows) {
			fmt.Fprintln(w)
		}
		for _, row := range kin {
			writeLine(func(c column) string { return c.cell(row) })
		}
	}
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
