package benchreport

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// setupsOf returns the kinds of rank in one run.
func setupsOf(r *results.Report) []results.Setup {
	if len(r.Setups) == 0 {
		return []results.Setup{{CPU: r.CPU, ISA: r.ISA, Profile: r.Profile}}
	}
	return r.Setups
}

// writeSetups prints each kind of rank, and says which ranks it has if there are several.
func writeSetups(w *bufio.Writer, r *results.Report) {
	setups := setupsOf(r)
	for _, s := range setups {
		fmt.Fprintf(w, "cpu      %s (%s)", printable(s.CPU.Brand), printable(s.ISA))
		if len(setups) > 1 {
			fmt.Fprintf(w, ", model %d, on %s", s.CPU.Model, rankRanges(s.Ranks))
		}
		fmt.Fprintf(w, "\nprofile  %s\n", printable(s.Profile))
		if len(s.Kernels) > 0 {
			fmt.Fprintf(w, "kernels  %s\n", printable(strings.Join(s.Kernels, ", ")))
		}
	}
}

// rankRanges describes ascending ranks, as in "ranks 0-3, 6".
func rankRanges(ranks []int) string {
	if len(ranks) == 1 {
		return fmt.Sprint("rank ", ranks[0])
	}
	var ranges []string
	for len(ranks) > 0 {
		n := 1
		for n < len(ranks) && ranks[n] == ranks[0]+n {
			n++
		}
		text := fmt.Sprint(ranks[0])
		if n > 1 {
			text += fmt.Sprint("-", ranks[n-1])
		}
		ranges, ranks = append(ranges, text), ranks[n:]
	}
	return "ranks " + strings.Join(ranges, ", ")
}

// cpuNames returns the one CPU of a report, or else each with its instruction set.
func cpuNames(r *results.Report) string {
	var names []string
	for _, run := range runsOf(r) {
		for _, s := range setupsOf(&run) {
			if name := fmt.Sprintf("%s (%s)", s.CPU.Brand, s.ISA); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) < 2 {
		return r.CPU.Brand
	}
	return strings.Join(names, " + ")
}
